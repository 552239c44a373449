import os

import pytest

from musrec_desktop.audio.digest import identify
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.reading import read_metadata
from tests.audio_files import retag, sound, wrap, write_audio

SAMPLES = sound("harsh", seconds=6)


@pytest.mark.parametrize("suffix", [".flac", ".opus", ".aiff", ".wma", ".wv"])
def test_a_file_that_was_cut_short_is_as_long_as_its_audio(tmp_path, suffix):
    path = write_audio(tmp_path / f"a{suffix}", SAMPLES)
    assert identify(bytes(path)).duration == pytest.approx(6, abs=0.1)
    os.truncate(path, path.stat().st_size // 2)
    assert identify(bytes(path)).duration == pytest.approx(2.6, abs=0.7)


def test_a_chained_ogg_is_as_long_as_all_its_parts(tmp_path):
    second = write_audio(tmp_path / "b.opus", sound("calm", seconds=3)).read_bytes()
    path = wrap(write_audio(tmp_path / "a.opus", SAMPLES), after=second)
    assert identify(
        bytes(path), read_metadata(bytes(path), b"").duration
    ).duration == pytest.approx(9, abs=0.1)


def test_a_corrected_length_outlasts_retagging_but_not_the_rest_of_the_file(
    empty_library, scan, tmp_path
):
    path = write_audio(tmp_path / "music/a.flac", SAMPLES, title="Cut")
    whole = path.read_bytes()
    os.truncate(path, len(whole) // 2)
    scan(empty_library, path.parent)
    assert all_tracks(empty_library)[0].duration == pytest.approx(3, abs=0.3)
    retag(path, title="Renamed")
    scan(empty_library)
    assert all_tracks(empty_library)[0].duration == pytest.approx(3, abs=0.3)
    path.write_bytes(whole)
    scan(empty_library)
    assert [track.duration for track in all_tracks(empty_library)] == [pytest.approx(6, abs=0.1)]
