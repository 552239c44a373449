"""Which files count as music, by their endings."""

AUDIO_OR_VIDEO_SUFFIXES = (".mp4", ".webm")  # music only if they hold no video
AUDIO_SUFFIXES = frozenset(
    {
        ".aac", ".aif", ".aifc", ".aiff", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a", ".m4b",
        ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta", ".wav",
        ".wma", ".wv", *AUDIO_OR_VIDEO_SUFFIXES,
    }
)  # fmt: skip
# Other audio and video, which a scan counts so that nothing is left out in silence.
LEFT_OUT_SUFFIXES = frozenset(
    {
        ".3gp", ".aa", ".aax", ".ac3", ".amr", ".asf", ".au", ".avi", ".dts", ".eac3", ".flv",
        ".it", ".kar", ".m2ts", ".m4p", ".m4r", ".m4v", ".mid", ".midi", ".mkv", ".mlp", ".mod",
        ".mov", ".mp1", ".mpeg", ".mpg", ".nsf", ".ofr", ".ogv", ".oma", ".ra", ".rm", ".s3m",
        ".shn", ".sid", ".spc", ".vgm", ".vgz", ".vob", ".w64", ".wmv", ".xm",
    }
)  # fmt: skip
