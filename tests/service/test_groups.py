from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playback.gain import replay_gain
from musrec_desktop.service import groups
from tests.factories import add_track


def albums(library):
    return sorted(
        (album.name, album.artist, album.ids)
        for album in groups.albums(Catalogue.of(all_tracks(library)))
    )


def test_a_compilation_is_one_album_with_or_without_an_album_artist(empty_library):
    for number, artist in enumerate("ABC", 1):
        add_track(empty_library, "x", artist, album="Now", number=number, path=f"now/{number}.mp3")
    for number, artist in enumerate("ABC", 1):
        add_track(
            empty_library,
            "x",
            artist,
            album="Set",
            album_artist="DJ",
            number=number,
            path=f"{artist}/1.mp3",
        )
    assert albums(empty_library) == [
        ("Now", "Various Artists", [1, 2, 3]),
        ("Set", "DJ", [4, 5, 6]),
    ]


def test_discs_join_in_order(empty_library):
    for disc in (2, 1):
        for number in (2, 1):
            add_track(
                empty_library,
                "x",
                "A",
                album=f"Wall (Disc {disc})",
                number=number,
                path=f"wall/CD{disc}/{number}.mp3",
            )
    assert albums(empty_library) == [("Wall", "A", [4, 3, 2, 1])]


def test_two_albums_of_one_name_stay_apart(empty_library):
    for folder in ("blue", "green"):
        for number in (1, 2):
            add_track(
                empty_library,
                "x",
                "W",
                album="W",
                album_artist="W",
                number=number,
                path=f"{folder}/{number}.mp3",
            )
    for artist in "AB":
        for number in range(1, 5):
            add_track(empty_library, "x", artist, album="Hits", number=number)
    assert [len(ids) for *_, ids in albums(empty_library)] == [4, 4, 2, 2]


def test_a_track_is_under_each_of_its_artists(empty_library):
    for artist in ("AC/DC", "Queen (feat. Earth, Wind & Fire)", "queen\nDavid Bowie"):
        add_track(empty_library, "x", artist)
    found = {
        artist.name: artist.ids
        for artist in groups.artists(Catalogue.of(all_tracks(empty_library)))
    }
    assert found == {"AC/DC": [1], "David Bowie": [3], "Earth, Wind & Fire": [2], "Queen": [2, 3]}


def test_replay_gain_is_the_albums_only_among_its_tracks(empty_library):
    one, two = (
        add_track(empty_library, "x", album="A", track_gain=-20, album_gain=20) for _ in range(2)
    )
    assert (replay_gain(one, [one]), replay_gain(one, [one, two])) == (0.1, 10)
