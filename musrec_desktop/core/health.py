"""How the library is doing, cheaply enough to ask after every change."""

from typing import NamedTuple

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.problems import FAIR_SAMPLE, mass_failure


class Health(NamedTuple):
    problems: int
    warning: str


def health(snapshot: Snapshot) -> Health:
    statuses = snapshot.catalogue.texts["status"]
    failed, ready = (int(statuses.equal_to(status).sum()) for status in ("failed", "ready"))
    warning = (
        mass_failure(failed, ready)
        if failed >= min(FAIR_SAMPLE, len(snapshot.catalogue) / 2)
        else ""
    )
    return Health(failed + len(snapshot.library.setting("unreadable", {})), warning)
