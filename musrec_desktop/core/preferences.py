"""The owner's settings, which the library stores."""

from enum import StrEnum
from typing import Any

from musrec_desktop.core.indexer import default_cores
from musrec_desktop.library.database import Library
from musrec_desktop.online import outbox, services
from musrec_desktop.recommend.method_names import DEFAULT_METHOD


class Setting(StrEnum):
    """The values are the stored names."""

    CORES = "cores"
    CROSSFADE = "crossfade"  # seconds
    EXCLUDED = "excluded"
    FETCHING = services.FETCHING
    METHOD = "method"
    OUTPUT_DEVICE = "output device"
    ONLINE_OFFERED = "online offered"
    RADIO_TAKES_OVER = "radio takes over"
    REPLAYGAIN = "replaygain"
    SCROBBLING = outbox.SCROBBLING
    THEME = "theme"


_DEFAULTS: dict[str, Any] = {
    Setting.CORES: default_cores(),
    Setting.CROSSFADE: 0,
    Setting.EXCLUDED: [],
    Setting.FETCHING: {},
    Setting.METHOD: DEFAULT_METHOD,
    Setting.OUTPUT_DEVICE: "",
    Setting.ONLINE_OFFERED: False,
    Setting.RADIO_TAKES_OVER: False,
    Setting.REPLAYGAIN: True,
    Setting.SCROBBLING: {},
    Setting.THEME: "system",
}


def read_settings(library: Library) -> dict[str, Any]:
    """All that are stored, and the defaults of the rest."""
    return _DEFAULTS | library.settings()


def save_setting(library: Library, name: str, value: Any) -> None:
    """`name` is a Setting, or names a part of the window's own state."""
    library.set_setting(name, value)
