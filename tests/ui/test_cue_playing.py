import numpy as np

from musrec_desktop.core.settings import Setting
from musrec_desktop.library.tracks import find_tracks
from tests.audio_files import RATE
from tests.cue_files import write_sheet
from tests.playback.signals import write_exactly


def test_the_tracks_of_an_image_play_as_their_spans_with_no_gap(
    sound_server, open_window, empty_library, scan, tmp_path
):
    """Each has a level of its own, and the second is left out."""
    image, levels = tmp_path / "music/image.flac", np.array([1, 2, 3]) / 8
    image.parent.mkdir()
    samples = levels.repeat([RATE * 2 // 3, RATE, 30 * RATE])
    write_exactly(image, np.stack([samples, samples], axis=1))
    write_sheet(image, {"a": 0, "b": 2 / 3, "c": 5 / 3})
    scan(empty_library, image.parent)
    empty_library.set_setting(Setting.REPLAYGAIN, False)
    user = open_window(empty_library).settle()
    user.player.set_volume(1)
    with sound_server.record() as recording:
        user.player.play_tracks([track.id for track in find_tracks(empty_library, image)[::2]])
        user.wait(lambda: user.playing() == "c" and levels[2] in recording.samples)
        heard = recording.samples[:, 0]
    assert heard[np.flatnonzero(heard == levels[2])[0] - 1] == levels[0]
    assert levels[1] not in heard
