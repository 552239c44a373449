"""Which files count as music, by their endings."""

AUDIO_SUFFIXES = frozenset(
    {
        ".aac", ".aif", ".aifc", ".aiff", ".ape", ".caf", ".dff", ".dsf", ".flac", ".m4a", ".m4b",
        ".mka", ".mp2", ".mp3", ".mpc", ".oga", ".ogg", ".opus", ".spx", ".tak", ".tta", ".wav",
        ".wma", ".wv",
    }
)  # fmt: skip
