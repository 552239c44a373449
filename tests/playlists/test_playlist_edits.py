from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from musrec_desktop.library.undo import Step, UndoHistory
from musrec_desktop.playback.queue import moved
from musrec_desktop.playlists import playlist_edits
from musrec_desktop.playlists.stored import create_playlist, read_playlist


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(st.data())
def test_edits_do_what_they_would_to_a_list_and_undo_and_redo_retrace_them(library, data):
    tracks = st.lists(st.integers(1, 4), min_size=1, max_size=5)
    states, history = [data.draw(tracks)], UndoHistory()
    playlist_id = create_playlist(library, "List", states[0]).id
    held = lambda: list(read_playlist(library, playlist_id).track_ids)  # noqa: E731
    for kind in data.draw(st.lists(st.sampled_from(["append", "remove", "move"]), max_size=5)):
        seen = states[-1]
        if kind == "append" or not seen:
            added = data.draw(tracks)
            edit, expected = playlist_edits.append(playlist_id, added), seen + added
        else:
            rows = sorted(data.draw(st.sets(st.integers(0, len(seen) - 1))))
            before = data.draw(st.integers(0, len(seen)))
            edit, expected = {
                "remove": (
                    playlist_edits.remove(playlist_id, seen, rows),
                    [track for row, track in enumerate(seen) if row not in rows],
                ),
                "move": (
                    playlist_edits.move(playlist_id, seen, rows, before),
                    moved(seen, rows, before),
                ),
            }[kind]
        history.apply(library, Step(kind, edit))
        assert held() == expected
        states.append(expected)
    for state in states[-2::-1]:
        history.undo(library)
        assert held() == state
    for state in states[1:]:
        history.redo(library)
        assert held() == state


def test_edits_made_from_an_old_view_and_their_undoing_keep_other_changes(library):
    seen = [1, 2, 3, 4]
    playlist_id = create_playlist(library, "List", seen).id
    held = lambda: list(read_playlist(library, playlist_id).track_ids)  # noqa: E731
    first = playlist_edits.remove(playlist_id, seen, [0])(library)
    playlist_edits.remove(playlist_id, seen, [2])(library)
    playlist_edits.move(playlist_id, seen, [2, 3], 0)(library)
    playlist_edits.append(playlist_id, [5])(library)
    assert held() == [4, 2, 5]
    first.undo(library)
    assert held() == [1, 4, 2, 5]
    deleted = playlist_edits.delete(playlist_id)(library)
    deleted.undo(library)
    assert held() == [1, 4, 2, 5]
