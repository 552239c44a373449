import time

import pytest

from musrec_desktop.errors import UserError
from musrec_desktop.history.importing.formats.entries import Song, Totals
from musrec_desktop.history.importing.formats.reading import read_history

WHEN = 1_700_000_000
BOAT = Song(artist="#1 Kelp", title='"Boat', duration=20)
ROWS = "".join(f'#1 Kelp\t\t"Boat\t1\t20\t{mark}\t{WHEN + n}\t\n' for n, mark in enumerate("LSS"))


def read(tmp_path, text):
    (tmp_path / ".scrobbler.log").write_text(text)
    return read_history(tmp_path / ".scrobbler.log")


@pytest.fixture
def two_hours_east(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs tzset")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EAST-2")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(("zone", "shift"), [("UTC", 0), ("UNKNOWN", -7200)])
def test_plays_and_skips_in_the_logs_time_zone(tmp_path, two_hours_east, zone, shift):
    header = "#ARTIST\t#ALBUM\t#TITLE\t#TRACKNUM\t#LENGTH\t#RATING\t#TIMESTAMP\n"
    history = read(tmp_path, f"#AUDIOSCROBBLER/1.1\n#TZ/{zone}\n#CLIENT/Rockbox\n{header}{ROWS}")
    assert history.scrobbles == {BOAT: [WHEN + shift]}
    assert history.totals == [(BOAT, Totals(skips=2))]


def test_a_player_without_a_clock_gives_plays_without_times(tmp_path):
    history = read(tmp_path, "#AUDIOSCROBBLER/1.0\n" + "Kelp\t\tBoat\t\t20\tL\t0\n" * 2)
    assert list(history.scrobbles.values()) == [[0, 0]]


def test_the_playback_log_counts_half_a_track_as_a_play(tmp_path, two_hours_east):
    rows = "".join(f"{WHEN}:{heard}:20000:/<HDD0>/Music/a:b.mp3\n" for heard in (10_000, 9000))
    history, song = read(tmp_path, f"# Started\n{rows}"), Song("/<HDD0>/Music/a:b.mp3", duration=20)
    assert (history.scrobbles, history.totals) == ({song: [WHEN - 7200]}, [(song, Totals(skips=1))])


def test_a_damaged_line_is_named(tmp_path):
    with pytest.raises(UserError, match="line 5 is neither"):
        read(tmp_path, f"#AUDIOSCROBBLER/1.1\n{ROWS}Kelp\t\tBo")
