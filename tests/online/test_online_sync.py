import sqlite3
import threading
from queue import SimpleQueue

import pytest

from musrec_desktop.online import online_sync, outbox
from musrec_desktop.online.online_sync import Callbacks, OnlineSync
from musrec_desktop.online.services import SERVICES
from musrec_desktop.tags.sources import LISTENBRAINZ
from tests.online.test_scrobbling import NOW, play, signed_in, times_at


@pytest.mark.parametrize("error", [sqlite3.OperationalError("database is locked"), OSError("busy")])
def test_a_passing_error_is_told_once_and_scrobbling_goes_on(
    empty_library, service, monkeypatch, error
):
    signed_in(empty_library, LISTENBRAINZ)
    play(empty_library, "Song")
    failures, told, sent = [error] * 2, SimpleQueue(), threading.Event()
    mark_sending = outbox.mark_sending

    def fail_at_first(*arguments):
        if failures:
            raise failures.pop()
        mark_sending(*arguments)

    monkeypatch.setattr(outbox, "mark_sending", fail_at_first)
    monkeypatch.setattr(online_sync.Scrobbler, "refresh_taste", lambda _: sent.set())
    monkeypatch.setattr(online_sync, "_RETRY_SECONDS", 0.01)
    callbacks = Callbacks(print, print, told.put, told.put)
    sync = OnlineSync(empty_library, SERVICES[LISTENBRAINZ], callbacks)
    sync.send()
    sent.wait(30)
    sync.close(wait_seconds=30)
    assert times_at(service, LISTENBRAINZ) == [NOW]
    assert (told.get_nowait(), told.empty()) == (error, True)
