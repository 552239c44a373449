import threading
from queue import SimpleQueue

from musrec_desktop.runtime.background import BackgroundLoop


def test_requests_during_the_work_count_as_one_and_a_failure_stops_nothing():
    events, go_on = SimpleQueue(), threading.Event()

    def work():
        events.put("started")
        go_on.wait()
        raise ValueError("failed")

    loop = BackgroundLoop("test", work, lambda error: events.put(str(error)))
    loop.request()
    assert events.get(timeout=60) == "started"
    for _ in range(3):
        loop.request()
    go_on.set()
    assert [events.get(timeout=60) for _ in range(3)] == ["failed", "started", "failed"]
    assert not loop.is_requested
    loop.close(wait_seconds=None)
    assert events.empty()


def test_closing_ends_paused_work_without_a_failure():
    events = SimpleQueue()

    def work():
        events.put("started")
        loop.wait_while_paused()
        events.put("went on")

    loop = BackgroundLoop("test", work, events.put)
    loop.set_paused(True)
    loop.request()
    assert events.get(timeout=60) == "started"
    loop.close(wait_seconds=None)
    assert events.empty()
