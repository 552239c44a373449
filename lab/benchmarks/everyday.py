"""Search, tag pages, the column browser and Your listening in the real window, as JSON.

lab.benchmarks.scale runs it last, in a fresh process, since it adds a long history to the library.
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest

from lab.benchmarks.measuring import peak_megabytes, seconds, start_workers_as_musrec_does
from lab.benchmarks.window import Bench, milliseconds, paint, wait
from musrec_desktop.library.database import Library
from musrec_desktop.ui.launch import start_application
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.state.dragging import drag_data

_PLAYS_A_TRACK = 3
_YEARS = 12


def make_up_scrobbles(library: Library) -> None:
    """Three imported plays for each track, over twelve years, and most of them of a few tracks."""
    if library.value("SELECT 1 FROM imported_listens"):
        return
    rng, ids = np.random.default_rng(0), np.array(library.rows("SELECT id FROM tracks").fetchall())
    count = _PLAYS_A_TRACK * len(ids)
    played = rng.permutation(ids[:, 0])[(len(ids) ** rng.random(count)).astype(int) - 1]
    times = int(time.time()) - rng.integers(_YEARS * 365 * 86_400, size=count)
    with library.writing() as db:
        db.conn.executemany(
            "INSERT OR IGNORE INTO imported_listens VALUES (?, ?)",
            zip(played.tolist(), times.tolist(), strict=True),
        )
        db.execute(
            "UPDATE tracks SET imported_plays = "
            "(SELECT count(*) FROM imported_listens WHERE track_id = id) "
            "WHERE id IN (SELECT track_id FROM imported_listens)"
        )


def searching(bench: Bench) -> dict[str, str]:
    bench.go("tracks")
    bench.go("home")
    box, model = bench.browser.search, bench.context.store.snapshot.model
    keys = [bench.painted(lambda key=key: QTest.keyClick(box, key)) for key in "dustla rock"]
    common = np.argsort(-model.tag_counts)[[0, 1, 3, 10, 30, 100]].tolist()
    return {
        "Window: keystroke to results, from Home": milliseconds(keys),
        "Window: a tag's page": milliseconds(
            [bench.go("tag", model.tag_name(at)) for at in common]
        ),
    }


def narrowing(bench: Bench) -> dict[str, str]:
    bench.go("tracks")
    page = bench.browser.page
    times = [bench.painted(page.columns_toggle.trigger)]
    genre, artist, album = page.column_browser.columns.values()
    for column, row in (genre, 3), (artist, 1), (album, 1), (genre, 9), (genre, 0), (artist, 5):
        times.append(bench.painted(lambda column=column, row=row: column.selectRow(row)))
    bench.painted(page.columns_toggle.trigger)
    catalogue = bench.context.store.snapshot.catalogue
    ids = page.ids[:1000]
    drags = [seconds(lambda: drag_data(catalogue, ids)) for _ in range(3)]
    return {
        "Window: the column browser": milliseconds(times),
        "Window: starting to drag 1,000 tracks": milliseconds(drags),
    }


def listening(bench: Bench) -> dict[str, str]:
    page, year = bench.browser.own_pages[Page.LISTENING], time.localtime().tm_year

    def opened(*period: int) -> float:
        loop, route = QEventLoop(), Route(Page.LISTENING, ids=period)
        page.shown.connect(loop.quit)
        return seconds(lambda: (bench.context.navigator.go(route), loop.exec(), paint()))

    periods = [(year - back, month) for back in (1, 2, 3) for month in (0, 6)]
    return {
        "Window: opening Your listening": milliseconds([opened()]),
        "Window: Your listening, another period": milliseconds([opened(*one) for one in periods]),
    }


def main() -> None:
    start_workers_as_musrec_does()
    start_application()
    make_up_scrobbles(Library.open(path := Path(sys.argv[1])))
    bench = Bench(path)
    bench.settle()
    found = searching(bench) | narrowing(bench) | listening(bench)
    found["Window: the mini player"] = milliseconds(
        [seconds(lambda: (bench.window.show_mini_player(), wait(lambda: True), paint()))]
    )
    found["Window: memory, with twelve years of history"] = f"{peak_megabytes():.0f} MB"
    bench.window.close()
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
