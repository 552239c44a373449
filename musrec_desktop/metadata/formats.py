"""Which files count as music."""

AUDIO_SUFFIXES = frozenset(
    {
        ".aac", ".aif", ".aifc", ".aiff", ".ape", ".flac", ".m4a", ".m4b", ".mp2", ".mp3",
        ".mpc", ".oga", ".ogg", ".opus", ".wav", ".wma", ".wv",
    }
)  # fmt: skip
