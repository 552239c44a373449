import pytest

from musrec_desktop.history.play_tracker import PlayTracker


@pytest.mark.parametrize(("length", "played_at"), [(100, 50), (3600, 240)])
def test_a_play_counts_once_at_half_or_four_minutes(length, played_at):
    tracker = PlayTracker(7, 0, chosen=True)
    plays = {at: tracker.advance(1000 * at, 1000 * length) for at in range(length)}
    assert [at for at, listen in plays.items() if listen] == [played_at]
    assert plays[played_at].played
    assert tracker.leave() is None


def test_seeking_is_not_listening():
    tracker = PlayTracker(7, 0, chosen=False)
    assert tracker.advance(90_000, 100_000) is None
    skip = tracker.leave()
    assert (skip.track_id, skip.played, skip.chosen) == (7, False, False)
