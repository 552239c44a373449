"""How tracks are analysed. This module is cheap to import, unlike the rest of the package."""

from musrec_desktop.bundled import RESOURCES

TEXTURE_BANDS = 26  # the MFS bands under 6 kHz, which every codec keeps

SAMPLE_RATE = 44_100
EXCERPT_SAMPLES = 2**17  # 2.97 s, which is 16 MFS frames
EXCERPT_SECONDS = EXCERPT_SAMPLES / SAMPLE_RATE
EXCERPT_COUNT = 8
SOUND_SIZE = 64
NETWORK_MEASURES = ("energy", "valence", "vocals")

# Each analyser's results are stored under its version, and a library is analysed again when it
# lacks one. Raise a number with any change to its results. The hash is written with the models.
ANALYSER_VERSIONS = {
    "mfs": "1",
    "network": "1-" + (RESOURCES / "network.version").read_text(encoding="ascii").strip(),
}
ANALYSIS_VERSION = ".".join(ANALYSER_VERSIONS.values())
