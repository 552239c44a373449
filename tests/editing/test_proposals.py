import pytest

from musrec_desktop.editing import track_edits
from musrec_desktop.editing.artist_spellings import unify_artists
from musrec_desktop.editing.find_and_replace import Replacing, replacements
from musrec_desktop.editing.tidying.finding import find_in_albums, find_in_names
from musrec_desktop.editing.tidying.proposals import Topic, accept
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import all_tracks
from tests.factories import add_track
from tests.stand_in import mbid_of


@pytest.fixture
def library(empty_library):
    return empty_library


def add_album(library, artist, album, numbers, *, folder="", **fields):
    for number in numbers:
        title = f"{album} {number} {len(all_tracks(library))}"
        path = f"{folder or artist + album}/{title}.mp3"
        add_track(library, title, artist, album=album, number=number, path=path, **fields)


def found(library, topic):
    unify_artists(library)
    return (find_in_names(library) | find_in_albums(library))[topic]


def remedies(library, topic):
    return [(one.remedy, one.is_sure) for one in found(library, topic)]


def accept_and_undo(library, topic, field):
    """The field's values once all is accepted, which leaves nothing to accept and can be undone."""
    proposals, before = found(library, topic), all_tracks(library)
    undo = accept(proposals)(library).undo
    values = [getattr(track, field) for track in all_tracks(library)]
    assert not any(one.remedy for one in found(library, topic))
    undo(library)
    assert all_tracks(library) == before
    return values


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["Tinn & Owlz", "Tinn and Owlz", "Tinn and Owlz"], [("Merge as “Tinn and Owlz”", True)]),
        (["Akina Nakamori", "中森明菜", "中森明菜"], [("Merge as “Akina Nakamori”", True)]),
        (["Jonny Cash", "Jonny Cash", "Johnny Cash"], [("Merge as “Johnny Cash”", False)]),
        (["Nirvana [US]", "Nirvana"], [("Merge as “Nirvana”", False)]),
        (["Bob", "B.o.B"], [("Merge as “B.o.B”", False)]),
        (["Nirvana [UK]", "Nirvana"], []),
        (["Tinowl [US]", "Tinowl [UK]", "Tinowl"], []),
        (["Tinowl (2)", "Tinowl"], []),
        (["Blur", "Blue", "Quartet 21", "Quartet 22"], []),
    ],
)
def test_artists_that_look_like_one(library, names, wanted):
    for name in names:
        add_track(library, "Song", name)
    assert remedies(library, Topic.ARTISTS) == wanted
    merged = accept_and_undo(library, Topic.ARTISTS, "artist")
    assert len(set(merged)) == (1 if wanted else len(names))


def test_artists_with_other_ids_are_never_proposed(library):
    for name in ("Tin-Owlz", "Tin Owlz"):
        add_track(library, "Song", name, artist_mbid=mbid_of(name))
    assert not found(library, Topic.ARTISTS)


def test_spellings_of_genres_are_joined_in_every_line(library):
    for lines in ("hiphop\nrnb", "hiphop", "Hip-Hop", "R&B", "Hip Hop\nHip-Hop", "Rock"):
        add_track(library, "Song", "Band", genre_lines=lines)
    genres = accept_and_undo(library, Topic.GENRE_SPELLINGS, "genre")
    assert genres == ["Hip-Hop, R&B", "Hip-Hop", "Hip-Hop", "R&B", "Hip-Hop", "Rock"]


def test_parts_of_an_album_are_joined_but_not_editions(library):
    add_album(library, "Band", "Salt & Stone", [1, 2, 4])
    add_album(library, "Band", "Salt and Stone", [3])
    add_album(library, "Band", "Dusk", [1, 2])
    add_album(library, "Band", "Dusk (Deluxe Edition)", [1, 2, 3])
    add_album(library, "Solo", "Duets", [1, 2], folder="duets", album_artist="Solo")
    add_album(library, "Guest", "Duets", [3], folder="duets", album_artist="Guest")
    assert remedies(library, Topic.ALBUMS) == [
        ("Join as “Band - Salt & Stone”", True),
        ("Join as “Solo - Duets”", True),
    ]
    assert not found(library, Topic.NUMBERS)  # the gap is the other part
    assert accept_and_undo(library, Topic.ALBUMS, "album")[:4] == ["Salt & Stone"] * 4


def test_years_come_from_the_other_tracks_or_the_folder(library):
    add_album(library, "A", "One", [1], year=1999)
    add_album(library, "A", "One", [2])
    add_album(library, "B", "Two", [1], folder="B - 1987 - Two")
    add_album(library, "C", "1984", [1], folder="C - 1984")
    add_album(library, "D", "Four", [1], folder="Four (1971) [2011]")
    assert accept_and_undo(library, Topic.YEARS, "year") == [1999, 1999, 1987, 0, 0]


def test_a_proposal_leaves_what_the_owner_has_set_since(library):
    add_album(library, "B", "Two", [1, 2], folder="Two (1987)")
    proposals = found(library, Topic.YEARS)
    track_edits.correct([1], {"year": "1986"})(library)
    accept(proposals)(library)
    assert [track.year for track in all_tracks(library)] == [1986, 1987]


def test_genres_come_from_the_album_the_artist_or_the_guide(library):
    add_album(library, "Aardwolves", "One", [1], genre_lines="Dub")
    add_album(library, "Aardwolves", "One", [2])
    add_album(library, "Aardwolves", "Two", [1])
    add_album(library, "Johnny Cash", "Three", [1])
    add_album(library, "Nobody Knows Them", "Four", [1], genre_lines="Other")
    add_album(library, "Nobody Knows Them", "Five", [1])
    assert accept_and_undo(library, Topic.GENRES, "genre") == [*["Dub"] * 3, "Country", "Other", ""]


def test_gaps_in_track_numbers(library):
    add_album(library, "A", "Gaps", [2, 3, 6])
    add_album(library, "B", "One unnumbered", [1, 0, 3])
    for name, discs in {
        "Runs on": ([1, 2], [3, 4]),
        "Hundreds": ([101], [201, 202]),
        "Lacks": ([1], [1, 3]),
    }.items():
        for disc, numbers in enumerate(discs, 1):
            add_album(library, "C", name, numbers, disc=disc)
    for number in (2, 1):
        add_track(library, f"Song {number}", "D", album="Named", path=f"d/0{number} Song.mp3")
    assert [(one.finding, one.remedy) for one in found(library, Topic.NUMBERS)] == [
        ("Lacks 1, 4, 5", ""),
        ("Lacks 2; 1 unnumbered", "Give the number 2"),
        ("Lacks 2-2", ""),
        ("2 unnumbered", "Give the numbers 1, 2"),
    ]
    assert accept_and_undo(library, Topic.NUMBERS, "number")[-2:] == [2, 1]


@pytest.mark.parametrize(
    ("wanted", "changes"),
    [
        (Replacing("(live)", ""), {"Art (Live)": "Art"}),  # the other title would be empty
        (Replacing("art", r"\1"), {"Art (Live)": r"\1 (Live)", "Heart; Low": r"He\1; Low"}),
        (Replacing("art", "x", whole_words=True), {"Art (Live)": "x (Live)"}),
        (Replacing("art", "x", match_case=True), {"Heart; Low": "Hex; Low"}),
        (Replacing("art", "x", ["title"]), {"Art (Live)": "x (Live)"}),
        (Replacing(".*", "x"), {}),
        (Replacing("", "x"), {}),
    ],
)
def test_what_is_found_and_what_replaces_it_are_plain_text(library, wanted, changes):
    ids = [add_track(library, title, "Heart\nLow").id for title in ("Art (Live)", "(live)")]
    catalogue = current_catalogue(library)[1]
    assert {one.old: one.new for one in replacements(catalogue, ids, wanted)} == changes
