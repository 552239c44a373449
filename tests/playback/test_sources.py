"""Which gain a track gets, and where a crossfade may go."""

import numpy as np
import pytest

from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playback.queue import PlayQueue
from musrec_desktop.playback.sources import QueuedTrack, may_crossfade, plays_in_album, source_of
from tests.audio_files import retag
from tests.factories import add_track, by_title
from tests.playback.signals import music, write_exactly
from tests.playback.test_mixer import Output


def entries(library, *tracks):
    catalogue, queue = Catalogue.of(all_tracks(library)), PlayQueue([one.id for one in tracks])
    return [
        QueuedTrack(one, plays_in_album(catalogue, queue, row)) for row, one in enumerate(tracks)
    ]


def gains(library, *tracks, levelled=True):
    catalogue = Catalogue.of(all_tracks(library))
    return [source_of(catalogue, one, levelled=levelled).gain for one in entries(library, *tracks)]


def test_replay_gain_is_the_albums_only_among_its_tracks(empty_library):
    one, two = (
        add_track(empty_library, "x", album="A", track_gain=-20, album_gain=20) for _ in range(2)
    )
    assert gains(empty_library, one) == gains(empty_library, one, one)[:1] == [0.1]
    assert gains(empty_library, one, two) == [10, 10]
    assert gains(empty_library, one, two, levelled=False) == [1, 1]


def test_an_album_without_a_gain_gets_one_from_all_its_tracks(empty_library):
    quiet, loud, _unqueued = (
        add_track(empty_library, "x", "Band", album="A", track_gain=gain, duration=seconds)
        for gain, seconds in [(10, 200), (-10, 100), (0, 100)]
    )
    add_track(empty_library, "x", "Namesake", path="other/x.mp3", album="A", track_gain=-30)
    mean_power = (0.1 * 200 + 10 * 100 + 1 * 100) / 400
    assert gains(empty_library, quiet, loud) == pytest.approx([mean_power**-0.5] * 2)


def test_albums_are_never_crossfaded(empty_library):
    def track(artist, album, folder):
        number = len(all_tracks(empty_library))
        return add_track(empty_library, "x", artist, path=f"{folder}/{number}.mp3", album=album)

    queue = entries(
        empty_library,
        track("A", "Hits (Disc 1)", "a1"), track("A", "Hits (Disc 2)", "a2"),
        track("B", "Various", "v"), track("C", "Various", "v"),
        track("D", "Hits", "d"), track("E", "Hits", "e"), track("E", "", "e"), track("E", "", "e"),
    )  # fmt: skip
    assert list(map(may_crossfade, queue, queue[1:])) == [False] * 3 + [True] * 4
    assert not may_crossfade(queue[-1], queue[-1])


def test_a_track_without_any_gain_gets_the_librarys_usual_one(empty_library):
    unknown = add_track(empty_library, "x")
    assert gains(empty_library, unknown) == [1]
    for gain in (-30, -20, 5):
        add_track(empty_library, "x", track_gain=gain)
    assert gains(empty_library, unknown) == [0.1]


def test_measured_tracks_play_equally_loud_except_in_an_album(empty_library, scan, tmp_path):
    (folder := tmp_path / "music").mkdir()
    stereo = music(4)[:, :1].repeat(2, axis=1)
    for name, samples in {"loud": 2 * stereo, "quiet": stereo / 3, "mono": stereo[:, 0]}.items():
        write_exactly(folder / f"{name}.flac", samples)
        retag(folder / f"{name}.flac", album="Album")
    scan(empty_library, folder)
    tracks, catalogue = by_title(empty_library), Catalogue.of(all_tracks(empty_library))

    def decibels(name, in_album):
        source = source_of(catalogue, QueuedTrack(tracks[name], in_album), levelled=True)
        return 10 * np.log10(np.square(Output(source).play(1)).mean())

    alone = [decibels(name, False) for name in tracks]
    assert np.ptp(alone) < 0.1 and alone[0] == pytest.approx(-21, abs=2)
    assert decibels("loud", True) - decibels("quiet", True) == pytest.approx(15.56, abs=0.01)
