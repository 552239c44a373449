"""The owner's settings, which the library stores."""

from enum import StrEnum
from typing import Any

from musrec_desktop.jobs.indexer import default_cores
from musrec_desktop.library import outbox
from musrec_desktop.library.database import Library
from musrec_desktop.online import services
from musrec_desktop.recommend.method_names import DEFAULT_METHOD


class Setting(StrEnum):
    """The values are the stored names."""

    CORES = "cores"
    CROSSFADE = "crossfade"  # seconds
    EXCLUDED = "excluded"
    LASTFM_USER = outbox.SIGNED_IN
    METHOD = "method"
    OUTPUT_DEVICE = "output device"
    RADIO_TAKES_OVER = "radio takes over"
    REPLAYGAIN = "replaygain"
    TAG_SERVICE = services.TAG_SERVICE
    THEME = "theme"


_DEFAULTS: dict[str, Any] = {
    Setting.CORES: default_cores(),
    Setting.CROSSFADE: 0,
    Setting.EXCLUDED: [],
    Setting.LASTFM_USER: None,
    Setting.METHOD: DEFAULT_METHOD,
    Setting.OUTPUT_DEVICE: "",
    Setting.RADIO_TAKES_OVER: False,
    Setting.REPLAYGAIN: True,
    Setting.TAG_SERVICE: None,
    Setting.THEME: "system",
}


def read_settings(library: Library) -> dict[str, Any]:
    """All that are stored, and the defaults of the rest."""
    return _DEFAULTS | library.settings()


def save_setting(library: Library, name: str, value: Any) -> None:
    """`name` is a Setting, or names a part of the window's own state."""
    library.set_setting(name, value)
