from weakref import ref

from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.recommend.refit import refit
from musrec_desktop.runtime.garbage import collection_paused
from musrec_desktop.ui.listings.preparing import prefetch, preparations


def test_a_snapshot_and_its_caches_are_freed_without_the_cycle_collector(library):
    refit(library, "best")
    with collection_paused():  # as in the window, which seldom collects
        snapshot = Snapshot(library).with_stored_model("best")
        assert len([*preparations(snapshot), *prefetch(snapshot)]) > 20
        parts = [ref(part) for part in (snapshot, snapshot.catalogue, snapshot.model)]
        del snapshot
        assert [part() for part in parts] == [None] * 3
