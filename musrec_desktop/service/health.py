"""How the library is doing, cheaply enough to ask after every change."""

from typing import NamedTuple

from musrec_desktop.service.problems import FAIR_SAMPLE, mass_failure
from musrec_desktop.service.snapshot import Snapshot


class Health(NamedTuple):
    problems: int
    warning: str


def health(snapshot: Snapshot) -> Health:
    statuses = snapshot.catalogue.column("status")
    failed, ready = int((statuses == b"failed").sum()), int((statuses == b"ready").sum())
    warning = mass_failure(failed, ready) if failed >= min(FAIR_SAMPLE, len(statuses) / 2) else ""
    return Health(failed + len(snapshot.library.setting("unreadable", {})), warning)
