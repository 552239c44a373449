from musrec_desktop.library.browse import artists, groups
from musrec_desktop.library.browse.folders import folder_at
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.ui.listings.cards import GroupIndex
from musrec_desktop.ui.routes import Page
from tests.factories import add_track
from tests.systems import native, not_on_windows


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
        for artist in artists.artists(Catalogue.of(all_tracks(empty_library)))
    }
    assert found == {"AC/DC": [1], "David Bowie": [3], "Earth, Wind & Fire": [2], "Queen": [2, 3]}


def catalogue(library):
    return Catalogue.of(all_tracks(library))


def listed(found):
    return [(group.name, group.ids) for group in found]


def test_namesake_albums_in_one_folder_stay_apart_and_a_compilation_stays_whole(empty_library):
    for year, count in [(1994, 9), (2003, 2)]:
        for number in range(1, count + 1):
            add_track(empty_library, "x", "K", album="K", number=number, release_year=year)
    for year in range(8):  # two discs that do not say so
        add_track(
            empty_library, "x", "K", album="Hits", number=1 + year % 4, release_year=1990 + year
        )
    assert [(name, len(ids)) for name, _, ids in albums(empty_library)] == [
        ("Hits", 8),
        ("K", 9),
        ("K", 2),
    ]


def test_an_album_runs_by_its_sides_and_discs_and_names_them(empty_library):
    for side, number in ["B1", "A2", "A1", "B2"]:
        add_track(empty_library, "x", "K", album="LP", side=side, number=int(number))
    for folder in ("disc_10 - Dusk", "disc_2"):
        subtitle = folder.partition(" - ")[2]
        add_track(
            empty_library,
            "x",
            "K",
            album="Set",
            number=1,
            disc_subtitle=subtitle,
            path=f"Set/{folder}/1.mp3",
        )
    assert albums(empty_library) == [("LP", "K", [3, 2, 1, 4]), ("Set", "K", [6, 5])]
    labels = [groups.disc_labels(catalogue(empty_library).select(ids)) for ids in ([3, 1], [6, 5])]
    assert labels == [["Side A", "Side B"], ["Disc 2", "Disc 10 · Dusk"]]


def test_artists_go_by_their_lists_articles_and_sort_names(empty_library):
    add_track(empty_library, "x", "Zoe Abel & Kelp", artist_names="Zoe Abel\nKelp")
    add_track(empty_library, "x", "Zoe Abel", artist_sort="Abel, Zoe")
    for name in ("Zoe Abel", "Kinks, The", "The Kinks"):
        add_track(empty_library, "x", name)
    add_track(empty_library, "x", "Voss", artist_names="Kelp\nZoe Abel")  # renamed since
    every = catalogue(empty_library)
    assert listed(artists.artists(every)) == [
        ("Zoe Abel", [2, 3, 1]),
        ("Kelp", [1]),
        ("The Kinks", [4, 5]),
        ("Voss", [6]),
    ]
    assert every.ids[every.order()].tolist() == [2, 3, 4, 5, 6, 1]


def test_namesake_artists_go_by_their_ids(empty_library):
    for album, mbid in [("Tide", "a"), ("Furnace", "b"), ("Tide", "")]:
        add_track(empty_library, "x", "Kelp", album=album, artist_mbid=mbid)
    found = artists.artists(catalogue(empty_library))
    assert [(one.artist, one.ids) for one in found] == [("Furnace", [2]), ("Tide", [1, 3])]
    index = GroupIndex.of(catalogue(empty_library), Page.ARTIST)
    assert found[index.named("kelp", 3)].ids == [1, 3]


def test_album_artists_and_composers(empty_library):
    add_track(empty_library, "x", "Guest", album="A", album_artist="DJ", composer="Abel/Voss")
    add_track(empty_library, "x", "Kelp", album="B", composer="Voss; AC/DC")
    every = catalogue(empty_library)
    assert listed(artists.album_artists(every)) == [("DJ", [1]), ("Kelp", [2])]
    assert listed(artists.composers(every)) == [("Abel", [1]), ("AC/DC", [2]), ("Voss", [1, 2])]


def test_folders_list_their_own_tracks_and_all_below_them(empty_library, tmp_path, monkeypatch):
    monkeypatch.setattr("musrec_desktop.library.browse.folders._PATHS_PER_SORT", 2)
    assert folder_at(catalogue(empty_library)).subfolders == []
    for path in ("m/a/10.mp3", "m/a/2.mp3", "m/a/b/1.mp3", "m/a b/1.mp3", "m/a.mp3"):
        add_track(empty_library, "x", path=path)
    top = folder_at(catalogue(empty_library))
    assert (top.path, top.own_ids) == (native(f"{tmp_path}/m/"), [5])
    assert listed(top.subfolders) == [("a", [1, 2, 3]), ("a b", [4])]
    below = folder_at(catalogue(empty_library), native(f"{top.path}a/"))
    assert (below.parents, below.own_ids) == ([top.path], [2, 1])


@not_on_windows("its drives have letters, as in test_windows.py")
def test_folders_on_different_drives_are_one_click_from_the_top(empty_library):
    tracks = [add_track(empty_library, "x", path=name) for name in ("1.mp3", "2.mp3", "3.mp3")]
    paths = b"/home/me/Music/a/1.mp3", b"/home/me/Music/b/2.mp3", b"/mnt/nas/3.mp3"
    moved = Catalogue.of([one._replace(path=at) for one, at in zip(tracks, paths, strict=True)])
    assert listed(folder_at(moved).subfolders) == [("home/me/Music", [1, 2]), ("mnt/nas", [3])]


def test_composers_go_by_their_sort_names(empty_library):
    add_track(empty_library, "x", composer="Kelp")
    add_track(empty_library, "x", composer="Zoe Abel", composer_sort="Abel, Zoe")
    assert listed(artists.composers(catalogue(empty_library))) == [("Zoe Abel", [2]), ("Kelp", [1])]
