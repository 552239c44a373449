"""Several artists or album artists in one field, and queries for a whole name."""

import mutagen
import pytest

from musrec_desktop.library.browse import artists
from musrec_desktop.library.scan.joint_credits import split_joint_credits
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.query import parse_query, terms_of
from musrec_desktop.library.search.rules import Rule, query_of, rules_of
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.mixes.search import Search
from tests.audio_files import sound, write_audio
from tests.factories import add_track


def found(library, query):
    catalogue = Catalogue.of(all_tracks(library))
    return "".join(
        track.title for track in catalogue.select(catalogue.ids[Search(catalogue, None)(query)])
    )


@pytest.mark.parametrize(
    ("suffix", "key"),
    [
        ("flac", "albumartist"),
        ("m4a", "aART"),
        ("wv", "Album Artist"),
        ("wma", "WM/AlbumArtist"),
        ("mp3", ""),
    ],
)
def test_two_album_artists_are_both_kept(tmp_path, empty_library, scan, suffix, key):
    path = tmp_path / f"music/a.{suffix}"
    file = mutagen.File(write_audio(path, sound("calm", seconds=1), title="a", album="Split"))
    both = ["Tin Owls", "Mara Voss"]
    file[key or "TPE2"] = both if key else mutagen.id3.TPE2(encoding=3, text=both)
    file.save()
    scan(empty_library, path.parent)
    assert found(empty_library, 'albumartist:voss albumartist:="tin owls"') == "a"
    listed = artists.album_artists(Catalogue.of(all_tracks(empty_library)))
    assert [(one.name, one.ids) for one in listed] == [("Mara Voss", [1]), ("Tin Owls", [1])]


def test_a_slash_parts_only_artists_that_the_library_shows_to_be_two(empty_library):
    credits = {
        "Tin Owls/Kelp": ("Tin Owls", "Kelp"),
        "Tin Owls / Unheard feat. AB/CD": ("Tin Owls", "Unheard", "AB/CD"),
        "AB/CD": ("AB/CD",),
        "Kelp/Forest": ("Kelp/Forest",),
        "Tin Owls": ("Tin Owls",),
        "Kelp": ("Kelp",),
    }
    for credit in credits:
        add_track(empty_library, "x", credit, album="A", album_artist="Kelp/Tin Owls")
    split_joint_credits(empty_library)
    tracks = all_tracks(empty_library)
    assert {track.artist: track.artists for track in tracks} == credits
    assert [one.name for one in artists.album_artists(Catalogue.of(tracks))] == ["Kelp", "Tin Owls"]


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("artist:ash", "abcdef"),
        ("artist:=ash", "ade"),
        ("artist=ASH", "ade"),
        ("-artist:=ash", "bcf="),
        ('artist:="Ruth Ashby"', "f"),
        ("artist:=ruth", ""),
        ('artist:="the wash house"', "c"),
        ("artist:=(cashmere OR ash)", "abde"),
        ("genre:=rock", "a"),
        ("album:=tide", "a"),
        ("composer:=abel", "b"),
        ("title:==", "="),
        ("year:=1999", "a"),
    ],
)
def test_an_equals_sign_asks_for_the_whole_value(empty_library, query, titles):
    add_track(empty_library, "a", "Ash", album="Tide!", genre_lines="Pop\nRock", year=1999)
    add_track(
        empty_library,
        "b",
        "Cashmere",
        album="Low Tide",
        genre_lines="Post-rock",
        composer="Abel/Voss",
    )
    add_track(empty_library, "c", "Wash House", composer="Abelard")
    add_track(empty_library, "d", "Kelp feat. Ash")
    add_track(empty_library, "e", "Kelp & Ash", artist_names="Kelp\nAsh")
    add_track(empty_library, "f", "Ruth Ashby")
    add_track(empty_library, "=", "Kelp")
    assert found(empty_library, query) == titles
    terms = list(terms_of(parse_query(query)))
    assert [next(terms_of(parse_query(str(term)))) for term in terms] == terms


def test_the_editor_of_rules_has_is_and_is_not():
    rules = [
        Rule("artist", "is", "Ruth Ashby"),
        Rule("genre", "is not", "pop"),
        Rule("title", "contains", "=x"),
    ]
    assert query_of(rules, any_of=False) == 'artist:="Ruth Ashby" -genre:=pop title:"=x"'
    assert rules_of(query_of(rules, any_of=False)) == (rules, False)
