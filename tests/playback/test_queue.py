from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.playback.queue import PlayQueue

rows = st.integers(0, 9)


@given(rows, st.sets(rows), rows)
def test_rearranging_keeps_the_playing_track_and_loses_none(position, chosen, before):
    queue = PlayQueue(list(range(10)), position)
    queue.reorder(chosen, before)
    queue.set_shuffled(True)
    queue.insert([10], before)
    assert (queue.current, sorted(queue.ids)) == (position, list(range(11)))
    queue.remove(chosen)
    assert queue.current == position


def test_shuffle_starts_with_the_chosen_track_and_can_be_undone():
    queue = PlayQueue(unshuffled=[])
    queue.replace(range(50), 20)
    assert queue.ids[0] == queue.current == 20
    assert queue.ids[1:] != sorted(queue.ids[1:])
    queue.set_shuffled(False)
    assert (queue.ids, queue.position) == (list(range(50)), 20)


def test_the_queue_ends_unless_it_repeats():
    queue = PlayQueue([7, 8], 1)
    assert not queue.step(1)
    queue.repeat = "all"
    assert queue.step(1) and queue.current == 7


def test_stand_ins_take_the_places_of_missing_tracks():
    queue = PlayQueue([1, 2, 3, 4, 4, 5], position=2)
    queue.substitute({1: [10, 11], 2: [12], 3: [12], 4: [13]})
    assert (queue.ids, queue.position) == ([10, 11, 12, 13, 13, 5], 2)


@given(st.integers(3, 8))
def test_each_repeat_is_shuffled_afresh_and_starts_as_was_announced(count):
    queue = PlayQueue(list(range(count)), repeat="all")
    queue.set_shuffled(True)
    for _ in range(5):
        before, queue.position = list(queue.ids), count - 1
        announced = [before[row] for row in queue.following_rows()]
        assert queue.step(1) and queue.position == 0
        assert queue.ids == announced != before and queue.current != before[-1]
    queue.set_shuffled(False)
    queue.position = count - 1
    assert queue.step(1) and queue.ids == list(range(count))
