"""How tracks are analysed. This module is cheap to import, unlike the rest of the package."""

SAMPLE_RATE = 44_100
EXCERPT_SAMPLES = 2**17  # 2.97 s, which is 16 MFS frames
EXCERPT_SECONDS = EXCERPT_SAMPLES / SAMPLE_RATE
EXCERPT_COUNT = 8

# Stored with each analysis. Raise it when results change, and libraries are analysed again.
ANALYSIS_VERSION = "1"
VECTOR_SIZES = {"mfs": 40}
