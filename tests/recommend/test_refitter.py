from queue import Queue

from musrec_desktop.online.similar_lists import store_similar
from musrec_desktop.recommend import refitter
from musrec_desktop.recommend.refit import needs_refit, stored_revision


def test_a_fetch_is_learned_from_when_it_ends_and_not_at_each_answer(library, monkeypatch):
    monkeypatch.setattr(refitter, "_FIRST_FETCH_SECONDS", 600)
    events, looks, staleness = Queue(), Queue(), refitter.staleness

    def look(*arguments):
        looks.put(found := staleness(*arguments))
        return found

    monkeypatch.setattr(refitter, "staleness", look)
    before = stored_revision(library, "best")
    background = refitter.Refitter(library, lambda: events.put("model"), events.put)
    background.set_fetching(True)
    for number in range(5):
        store_similar(library, f"Band {number}", "", "last.fm", {"Calm A": 100})
        background.check("best")
        looks.get(timeout=60)
    assert (events.get(timeout=60), stored_revision(library, "best")) == ("model", before)
    background.set_fetching(False)
    assert (events.get(timeout=60), needs_refit(library, "best")) == ("model", False)
    background.close()
