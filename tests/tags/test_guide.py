"""The guide's files have the right form, and artists are found in it as music files spell them."""

import tomllib
import unicodedata
from collections import Counter

import pytest

from musrec_desktop.bundled import RESOURCES
from musrec_desktop.tags.guide import MOST_POPULAR, all_artists, name_key
from musrec_desktop.tags.guide_matching import Namesake, match_track, same_artist
from musrec_desktop.tags.guide_vocabulary import sections
from musrec_desktop.tags.normalising import tag_name
from tests.factories import add_track

FILES = sorted((RESOURCES / "guide").glob("*.tsv"))


def test_each_file_has_the_header_and_its_own_letters_artists_in_order():
    for path in FILES:
        header, *lines = path.read_text("utf-8").splitlines()
        rows = [line.split("\t") for line in lines]
        assert header == "name\tspellings\ttags\tpopularity\tsimilar"
        assert [row for row in rows if len(row) != 5 or not row[0]] == []
        values = [value for row in rows for cell in row for value in cell.split("; ")]
        assert [v for v in values if v != unicodedata.normalize("NFC", v.strip())] == []
        keys = [name_key(row[0]) for row in rows]
        assert keys == sorted(keys)
        assert {key[0] if "a" <= key[0] <= "z" else "other" for key in keys} == {path.stem}


def test_no_name_or_spelling_leads_to_two_artists():
    rows = [line.split("\t") for path in FILES for line in path.read_text("utf-8").splitlines()[1:]]
    keys = Counter(
        key
        for row in rows
        for key in {name_key(one) for one in [row[0], *row[1].split("; ")] if one}
    )
    assert [key for key, count in keys.items() if count > 1] == []


def test_each_artist_has_6_to_12_tags_of_the_vocabulary_and_lists_only_other_artists():
    vocabulary = tomllib.loads((RESOURCES / "guide/vocabulary.toml").read_text("utf-8"))
    genres = vocabulary.pop("genres")
    allowed = {*genres, *(tag for tags in [*genres.values(), *vocabulary.values()] for tag in tags)}
    assert {tag_name(tag).key for tag in allowed} == sections().keys()
    assert len(allowed) == len(sections())  # no two are spellings of one tag
    artists = list(all_artists())
    names = {artist.name for artist in artists}
    for name, tags, similar, popularity in artists:
        assert 0 <= popularity <= MOST_POPULAR, name
        assert 6 <= len(tags) == len(set(tags)) <= 12 and set(tags) <= allowed, name
        assert len(similar) == len(set(similar)) and set(similar) <= names and name not in similar
    assert len(artists) >= 20_000 and sum(bool(artist.similar) for artist in artists) >= 8000


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("Dylan, Bob", "Bob Dylan"),
        ("bob_dylan", "Bob Dylan"),
        ("Bob Dylan [1]", "Bob Dylan"),
        ("Clash", "The Clash"),
        ("Clash, The", "The Clash"),
        ("Nirvana [US]", "Nirvana"),
        ("Nirvana (band)", "Nirvana"),
        ("Bach, Johann Sebastian (1685-1750)", "Johann Sebastian Bach"),
        ("Earth Wind and Fire", "Earth, Wind & Fire"),
        ("Tyler, The Creator", "Tyler, The Creator"),
        ("Kino", "Кино"),
        ("Nirvana [UK]", None),
        ("Nirvana (2)", None),
        ("The Thelonious Monk Septet", None),
        ("Various Artists", None),
    ],
)
def test_other_spellings_of_one_artist(spelling, name):
    artist = same_artist(spelling)
    assert (artist and artist.name.casefold()) == (name and name.casefold())


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"artist": "Bob Marley and The Wailers"}, ["Bob Marley & the Wailers"]),
        ({"artist": "Billie Holiday & Her Orchestra"}, ["Billie Holiday"]),
        ({"artist": "The Thelonious Monk Septet"}, ["Thelonious Monk"]),
        ({"artist": "Queen & David Bowie"}, ["Queen", "David Bowie"]),
        ({"artist": "Johnny Cash with Nobody Known"}, ["Johnny Cash"]),
        ({"artist": "Metallica / Megadeth"}, ["Metallica", "Megadeth"]),
        ({"artist": "Nelson, Willie/Jennings, Waylon"}, ["Willie Nelson", "Waylon Jennings"]),
        ({"artist": "Eminem feat. Dido"}, ["Eminem", "Dido"]),
        ({"artist": "Nobody Known feat. Dido"}, []),
        ({"artist": "Air & Cake"}, []),
        ({"album_artist": "Slayer"}, ["Slayer"]),
        ({"artist": "L. v. Beethoven"}, ["Ludwig van Beethoven"]),
        ({"artist": "Town Strings", "composer": "Mozart, W.A."}, ["Wolfgang Amadeus Mozart"]),
        ({"artist": "Glenn Gould", "composer": "Bach"}, ["Johann Sebastian Bach", "Glenn Gould"]),
        ({"artist": "Slayer", "composer": "Bach"}, ["Slayer"]),
        ({"artist": "Nobody Known", "composer": "Bob Dylan"}, []),
        ({"artist": "Music", "guessed": True}, []),
    ],
)
def test_the_entries_for_a_track(empty_library, fields, names):
    match = match_track(add_track(empty_library, "Song", **fields))
    assert [artist.name for artist in match.artists] == names


def test_a_name_from_a_path_counts_for_less(empty_library):
    tagged, guessed = (
        match_track(add_track(empty_library, "Song", "Slayer", guessed=one))
        for one in (False, True)
    )
    assert tagged.artists == guessed.artists and 0 < guessed.confidence < tagged.confidence == 1


def test_the_owner_can_name_a_namesake_for_one_album_or_all(empty_library):
    tracks = [add_track(empty_library, "Song", "Air", album=one) for one in ("Moon Safari", "Gore")]

    def found(*namesakes):
        return [bool(match_track(track, namesakes).artists) for track in tracks]

    assert found() == [True, True]
    assert found(Namesake("Air", "gore")) == [True, False]
    assert found(Namesake("Air")) == [False, False]
