"""The order of names, and of an album's tracks, on its page and in lists."""

import random

import mutagen
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mutagen.id3 import TSOA, TSOT

from musrec_desktop.library.browse import artists, groups
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.packed_texts import PackedTexts
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.text import natural_key
from tests.audio_files import retag, sound, write_audio
from tests.factories import add_track

# Each album's tracks in the right order.
ALBUMS = {
    "track zero": [{"is_track_zero": True}, {"number": 1}, {"number": 2}, {}],
    "a disc on some tracks": [{"number": n, "disc": n % 2} for n in (1, 2, 3, 4)],
    "a second disc on some": [{"number": n, "disc": 2 * (n % 2)} for n in (1, 2, 3, 4)],
    "no numbers": [{"path": f"Part {n}.mp3"} for n in (1, 2, 10)],
    "discs in folders": [
        {"number": n, "path": f"CD{disc}/{n}.mp3"} for disc in (1, 2, 10) for n in (1, 2)
    ],
    "discs in file names": [
        {"number": n, "path": f"{disc}-0{n} x.mp3"} for disc in (1, 2) for n in (1, 2)
    ],
    "a disc that its folder's other tracks tell": [
        {"number": n, "disc": disc * (n == 1), "path": f"{folder}/{n}.mp3"}
        for disc, folder in [(1, "Dusk"), (2, "Dawn")]
        for n in (1, 2)
    ],
}


def catalogue_of(library):
    return Catalogue.of(all_tracks(library))


def in_order(catalogue, column, field):
    return catalogue.values(field, catalogue.order(column))


@pytest.mark.parametrize("album", ALBUMS)
def test_an_album_plays_in_order_on_its_page_and_in_lists(empty_library, album):
    tracks = list(enumerate(ALBUMS[album]))
    random.Random(1).shuffle(tracks)
    for place, fields in tracks:
        add_track(empty_library, f"t{place}", "Kelp", album="Tide", **fields)
    catalogue, wanted = catalogue_of(empty_library), [f"t{n}" for n in range(len(tracks))]
    (found,) = groups.albums(catalogue)
    assert [track.title for track in catalogue.select(found.ids)] == wanted
    assert in_order(catalogue, "artist", "title") == in_order(catalogue, "album", "title") == wanted


def test_numbers_sort_by_value_and_leading_punctuation_does_not_count(empty_library):
    names = ["2 Owls", "10 Owls", "Kelp", '"Odd" Ned', "...So It Goes", "Vol. 2", "Vol. 010"]
    for name in reversed(names):
        add_track(empty_library, name, name, album=name, composer=name)
    catalogue = catalogue_of(empty_library)
    for column in ("title", "artist", "album", "composer"):
        assert in_order(catalogue, column, "title") == names
    for found in (artists.artists, artists.album_artists, artists.composers, groups.albums):
        assert [group.name for group in found(catalogue)] == names


def test_sort_names_count_and_an_albums_does_not_reach_its_namesake(empty_library):
    add_track(empty_library, "A", "Kelp", album="Tape Ten", album_sort="Tape 10", title_sort="Z")
    add_track(empty_library, "B", "Kelp", album="Tape Three", album_sort="Tape 03", number=1)
    add_track(empty_library, "C", "Kelp", album="Tape Three", number=2, composer="Mara Voss")
    add_track(
        empty_library, "D", "Voss", album="Tape Three", composer="Zoe Abel", composer_sort="Abel"
    )
    catalogue = catalogue_of(empty_library)
    assert [album.name for album in groups.albums(catalogue)][:2] == ["Tape Three", "Tape Ten"]
    assert in_order(catalogue, "album", "title") == list("BCAD")
    assert in_order(catalogue, "title", "title") == list("BCDA")
    assert in_order(catalogue, "composer", "title")[:2] == list("DC")


@pytest.mark.parametrize("suffix", ["mp3", "flac", "m4a", "opus", "wv"])
def test_sort_names_and_track_zero_are_read(tmp_path, suffix):
    path = write_audio(tmp_path / f"a.{suffix}", sound("calm", seconds=0.2), title="x", track=0)
    assert read_metadata(bytes(path), b"").is_track_zero == (suffix != "m4a")  # MP4's "0 of 0"
    retag(path, tracktotal=9)
    file = mutagen.File(path)
    if suffix == "mp3":
        file.update(TSOA=TSOA(text="Tape 03"), TSOT=TSOT(text="Z"))
    else:
        keys = ("soal", "sonm") if suffix == "m4a" else ("ALBUMSORT", "TITLESORT")
        file.update(dict(zip(keys, ["Tape 03", "Z"], strict=True)))
    file.save()
    found = read_metadata(bytes(path), b"")
    assert (found.album_sort, found.title_sort, found.is_track_zero) == ("Tape 03", "Z", True)


@given(st.lists(st.text("0019 aé", max_size=14)))
def test_both_natural_keys_agree(texts):
    keys = PackedTexts.of(texts, str).natural_keys(100)
    assert keys.tolist() == [natural_key(text).encode() for text in texts]
