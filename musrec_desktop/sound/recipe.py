"""How tracks are analysed. This module is cheap to import, unlike the rest of the package."""

from musrec_desktop.bundled import RESOURCES

SAMPLE_RATE = 44_100
EXCERPT_SAMPLES = 2**17  # 2.97 s, which is 16 MFS frames
EXCERPT_SECONDS = EXCERPT_SAMPLES / SAMPLE_RATE
EXCERPT_COUNT = 8
SOUND_SIZE = 64


# Stored with each analysis; when it changes, libraries are analysed again. Raise the number with
# any change to the results. The rest is a hash of the network, written when that is built.
ANALYSIS_VERSION = "1-" + (RESOURCES / "listener.version").read_text(encoding="ascii").strip()
