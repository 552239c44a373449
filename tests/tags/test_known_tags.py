import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.online.lookups import record_tags
from musrec_desktop.tags.normalising import clean_tags, tag_name
from musrec_desktop.tags.sources import IMPORTED, store_tag_set
from musrec_desktop.tags.targets import TagTarget
from musrec_desktop.tags.user_labels import UserLabel, set_hidden, set_user_labels
from tests.factories import add_track, known_tags


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Hip Hop", "hip-hop", "hiphop"], "hip-hop"),
        (["Drum & Bass", "drum and bass", "Drum'n'Bass", "DnB"], "drum and bass"),
        (["female vocalist", "Female Vocalists", "female vocalist(s)"], "female vocalists"),
        (["80s", "1980s", "80's", "80’s"], "80s"),
        (["R&B", "RnB", "r & b"], "r&b"),
        (["Singer/Songwriter"], "singer-songwriter"),
    ],
)
def test_spellings_merge(spellings, name):
    assert {tag.name for spelling in spellings for tag in clean_tags(spelling)} == {name}


@pytest.mark.parametrize(
    "text",
    ["seen live", "Favourites", "albums I own", "my stuff", "Other", "Unknown", "genre", "N/A",
     "<3", "www.mp3s.example", "http://a.example/b", "freemusic.ru", "", " ; "],
)  # fmt: skip
def test_opinions_placeholders_and_addresses_are_dropped(text):
    assert clean_tags(text) == ()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Metal; Punk", ["metal", "punk"]),
        ("R&B/Soul", ["r&b", "soul"]),
        ("Folk, World, & Country", ["folk", "world", "country"]),
        ("lovers rock", ["lovers rock"]),
        ("演歌", ["演歌"]),
    ],
)
def test_values_split(text, names):
    assert [tag.name for tag in clean_tags(text)] == names


@given(st.text())
def test_a_clean_tag_keeps_its_key_when_cleaned_again(text):
    for tag in clean_tags(text):
        assert tag.name == tag.name.strip() != ""
        assert tag_name(tag.name).key == tag.key


def test_names_match_whatever_their_case_form_or_apostrophe(empty_library):
    track = add_track(empty_library, "It’s Oh So Quiet", "Bjo\u0308rk feat. Someone")
    store_tag_set(
        empty_library,
        TagTarget("song", "BJÖRK", "it's oh so quiet"),
        IMPORTED,
        {"swing": 80, "Björk": 90},
    )
    assert known_tags(empty_library, track) == {"swing": (80, "import")}


def test_song_album_and_artist_tags_count_in_that_order(empty_library):
    track = add_track(empty_library, "Song", "Band", album="Record")
    for target in (
        TagTarget("artist", "Band"),
        TagTarget("album", "Band", "Record"),
        TagTarget("song", "Band", "Song"),
    ):
        record_tags(empty_library, target, "last.fm", {f"of {target.scope}": 100})
    assert list(known_tags(empty_library, track)) == ["of song", "of album", "of artist"]


def test_the_owner_outranks_every_source_and_can_take_it_back(empty_library):
    track = add_track(empty_library, "Song", "Band", genre_lines="Rock\nPop")
    undo = set_user_labels(
        empty_library, [UserLabel(track.id, "ROCK", False), UserLabel(track.id, "favourites", True)]
    )
    set_hidden(empty_library, "Pop", True)
    record_tags(empty_library, TagTarget("artist", "Band"), "last.fm", {"rock": 100, "pop": 100})
    assert known_tags(empty_library, track) == {"favourites": (100, "owner")}
    set_user_labels(empty_library, undo)
    set_hidden(empty_library, "pop", False)
    assert known_tags(empty_library, track) == {"rock": (100, "file"), "pop": (100, "file")}
