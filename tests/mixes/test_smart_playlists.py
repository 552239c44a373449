import pytest

from musrec_desktop.core.answers import playlist_tracks, smart_playlist_tracks
from musrec_desktop.errors import UserError
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.mixes import smart_playlists
from musrec_desktop.playlists.smart import SmartPlaylist, all_smart_playlists
from tests.factories import add_track


def test_the_shipped_ones_stay_current(empty_library):
    library = empty_library
    first, second = (add_track(library, title, "Low") for title in "AB")
    library.db.execute(
        "UPDATE tracks SET added_at = strftime('%s') * (id = 2), own_rating = id / 2.0"
    )

    def titles():
        names = [playlist.name for playlist in all_smart_playlists(library)]
        return {name: "".join(t.title for t in playlist_tracks(library, name)) for name in names}

    expected = {"Most played": "", "Never played": "BA", "Recently added": "B", "Top rated": "B"}
    assert titles() == expected
    for track in (first, second, second):
        record_listen(library, Listen(track.id, 1000, True))
    assert titles() == expected | {"Most played": "BA", "Never played": ""}


@pytest.mark.parametrize("sort", smart_playlists.ORDERS)
def test_each_order_and_a_limit(varied_library, sort):
    whole = smart_playlist_tracks(varied_library, SmartPlaylist(query="genre:jazz", sort=sort))
    assert len({track.id for track in whole}) == 40
    if (key := sort.lstrip("-")) not in ("artist", "random"):
        values = [getattr(track, key) for track in whole]
        if key == "title":  # "Song 4" comes before "Song 100"
            values = [int(title.split()[1]) for title in values]
        assert values == sorted(values, reverse=sort != key)
    limited = SmartPlaylist(query="genre:jazz", sort=sort, most_tracks=7)
    assert smart_playlist_tracks(varied_library, limited) == whole[:7]


def test_a_description_within_a_query_for_a_length(varied_library):
    playlist = SmartPlaylist(1, "", "year:>1980", "calm", "-bpm", most_minutes=40)
    found = smart_playlist_tracks(varied_library, playlist)
    assert all(track.year > 1980 and track.energy < 45 for track in found)
    assert [track.bpm for track in found] == sorted((track.bpm for track in found), reverse=True)
    assert sum(track.duration for track in found) == pytest.approx(2400, rel=0.03)
    with pytest.raises(UserError, match="Did not know “zzz”"):
        smart_playlist_tracks(varied_library, SmartPlaylist(description="zzz"))


def test_saving_changing_and_deleting_can_each_be_undone(empty_library):
    states, undos = [all_smart_playlists(empty_library)], []
    new = SmartPlaylist(name="Mine", query="a")
    for edit in [
        smart_playlists.save(new),
        smart_playlists.save(new._replace(id=5, query="b")),
        smart_playlists.delete(1),
    ]:
        undos.append(edit(empty_library).undo)
        states.append(all_smart_playlists(empty_library))
    assert [len(state) for state in states] == [4, 5, 5, 4] and states[1] != states[2]
    for undo, state in zip(undos[::-1], states[-2::-1], strict=True):
        undo(empty_library)
        assert all_smart_playlists(empty_library) == state
