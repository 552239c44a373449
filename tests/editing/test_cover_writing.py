import pytest
from mediafile import Image, ImageType, MediaFile

from musrec_desktop.editing.covers import CoverChange, set_covers
from musrec_desktop.editing.file_writing import undo_last
from musrec_desktop.editing.track_edits import write_covers
from musrec_desktop.library.roots import add_root
from musrec_desktop.library.scan.scanning import Scan
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.file_parts import read_parts
from tests.audio_files import sound, write_audio

NEW, OLD, BACK = (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + name * 99 for name in (b"new", b"old", b"b"))
SUFFIXES = (".aiff", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav")


def parts(path):
    with open(path, "rb") as file:
        return {name: sorted(values) for name, values in read_parts(file).items()}


def chosen_for_all(library, pool, folder):
    add_root(library, folder)
    list(Scan(library, pool))
    set_covers(library, [CoverChange(ids := [track.id for track in all_tracks(library)], NEW)])
    return ids


@pytest.mark.parametrize("has_pictures", [False, True])
def test_a_cover_replaces_only_the_front_and_can_be_taken_out(
    empty_library, pool, tmp_path, has_pictures
):
    images = [Image(OLD, "front", ImageType.front), Image(BACK, "back", ImageType.back)]
    tags = {"title": "Song"} | ({"images": images} if has_pictures else {})
    samples = sound("calm", seconds=0.5)
    paths = [write_audio(tmp_path / f"music/a{suffix}", samples, **tags) for suffix in SUFFIXES]
    before = list(map(parts, paths))
    ids = chosen_for_all(empty_library, pool, tmp_path / "music")
    assert [one.problem for one in write_covers(empty_library, ids)] == [""] * len(paths)
    for path in paths:
        assert {one.data for one in MediaFile(path).images} == {NEW, *[BACK] * has_pictures}
    assert [one.problem for one in undo_last(empty_library)] == [""] * len(paths)
    assert list(map(parts, paths)) == before


def test_other_formats_are_left_alone(empty_library, pool, tmp_path):
    path = write_audio(tmp_path / "music/a.wv", sound("calm", seconds=0.5), title="Song")
    before = path.read_bytes()
    (outcome,) = write_covers(empty_library, chosen_for_all(empty_library, pool, path))
    assert "cannot be written to this format" in outcome.problem and path.read_bytes() == before
