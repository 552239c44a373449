"""The figures of Your listening."""

import time
from datetime import datetime

import numpy as np
import pytest

from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.history.statistics import Period, dated_plays, listening_in, unheard_count
from musrec_desktop.library.search.storage import current_catalogue
from tests.factories import add_track


def play(library, track, when, *, played=True):
    record_listen(library, Listen(track.id, int(datetime.fromisoformat(when).timestamp()), played))


def scrobble(library, track, when):
    with library.writing() as db:
        moment = int(datetime.fromisoformat(when).timestamp())
        db.execute("INSERT INTO imported_listens VALUES (?, ?)", [track.id, moment])
        db.execute("UPDATE tracks SET imported_plays = imported_plays + 1 WHERE id = ?", [track.id])


def figures(library, *period):
    _, catalogue = current_catalogue(library)
    found = listening_in(catalogue, dated_plays(library, catalogue), Period(*period))
    return found, {t.title: n for t, n in zip(catalogue, found.counts.tolist(), strict=True) if n}


def test_own_and_imported_plays_count_in_their_month_and_year(empty_library):
    library = empty_library
    short, long = (add_track(library, t, duration=d) for t, d in [("a", 180), ("b", 1800)])
    add_track(library, "unheard")
    add_track(library, "counted elsewhere", duration=60, file_plays=4)
    play(library, short, "2023-12-31 23:59")
    play(library, short, "2024-01-01 00:00")
    play(library, short, "2024-01-02 10:00", played=False)
    scrobble(library, long, "2024-02-29 21:30")
    scrobble(library, long, "2024-01-31 21:00")
    scrobble(library, long, "1970-01-03 00:00")  # as Last.fm dates what it has no date for

    assert figures(library, 2023)[1] == {"a": 1}
    assert figures(library, 2022)[1] == {}
    year, counts = figures(library, 2024)
    assert (counts, year.seconds, year.undated) == ({"a": 1, "b": 2}, 3780, 0)
    np.testing.assert_allclose(year.hours_by_step, [0.55, 0.5] + [0] * 10)
    np.testing.assert_allclose(year.hours_by_clock[[0, 10, 21]], [0.05, 0, 1])
    np.testing.assert_allclose(
        year.shares_by_step(np.array([0, 1, 1, 1]), 2)[:3], [[0.5, 0.5], [0, 1], [0, 0]]
    )
    february, counts = figures(library, 2024, 2)
    assert counts == {"b": 1} and february.hours_by_step.tolist() == [0] * 28 + [0.5]

    ever, counts = figures(library)
    assert (counts, ever.undated) == ({"a": 2, "b": 3, "counted elsewhere": 4}, 5)
    assert [step.period for step in ever.steps] == [(2023, 12), (2024, 1), (2024, 2)]
    assert unheard_count(current_catalogue(library)[1]) == 1
    scrobble(library, short, "2019-06-01 12:00")
    assert [step.label for step in figures(library)[0].steps] == list(map(str, range(2019, 2025)))


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed")
def test_months_and_hours_go_by_the_local_clock(empty_library, monkeypatch):
    track = add_track(empty_library, "a", duration=3600)
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
            time.tzset()
            for when in ("2024-01-01 03:00+00:00", "2023-07-01 02:00+00:00"):
                play(empty_library, track, when)
            year, _ = figures(empty_library, 2023)
    finally:
        time.tzset()
    assert np.flatnonzero(year.hours_by_step).tolist() == [5, 11]
    assert year.hours_by_clock[22] == 2


def test_plays_of_missing_tracks_count_for_their_stand_ins(empty_library):
    library = empty_library
    names = ["mp3", "old image", "side a", "side b", "deleted", "flac", "one", "two", "new image"]
    tracks = {name: add_track(library, name, duration=600) for name in names}
    links = [
        ("mp3", "flac", 0, 0, 1),
        ("old image", "one", 0, 0, 1),
        ("old image", "two", 1, 0, 1),
        ("side a", "new image", 0, 0, 0.25),
        ("side b", "new image", 0, 0.25, 1),
    ]
    for name in names[:6]:
        play(library, tracks[name], "2024-05-05 12:00")
    with library.writing() as db:
        db.execute("UPDATE files SET presence = 'deleted' WHERE id <= 5")
        for old, new, *rest in links:
            values = [tracks[old].id, tracks[new].id, *rest]
            db.execute("INSERT INTO stand_ins VALUES (?, ?, ?, ?, ?)", values)
    expected = {"flac": 2, "one": 1, "two": 1, "new image": 1}
    assert figures(library, 2024, 5)[1] == figures(library)[1] == expected
