"""Search, browsing, Your listening and editing in the real window, as JSON.

lab.benchmarks.scale runs it last, in a fresh process, since it adds a long history to the library.
"""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lab.benchmarks.measuring import peak_megabytes, seconds, start_workers_as_musrec_does
from lab.benchmarks.window import Bench, milliseconds, paint, wait
from musrec_desktop.core import tag_edits
from musrec_desktop.editing.artists import merge
from musrec_desktop.library.browse.artists import artists
from musrec_desktop.library.database import Library
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import WorkerPool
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
    tags = [model.tag_name(at) for at in common]
    typos = [
        bench.painted(lambda typo=typo: bench.browser.set_query(typo))
        for typo in ("sunbleshi", "dusstlaro", "plekaen")
    ]
    return {
        "Window: keystroke to results, from Home": milliseconds(keys),
        "Window: a search with a typo": milliseconds(typos),
        "Window: a tag's page": milliseconds([bench.go("tag", tag) for tag in tags]),
        "Window: all of a tag's artists or albums": milliseconds(
            [bench.go(page, tag) for tag in tags[::2] for page in ("tag_artists", "tag_albums")]
        ),
    }


def other_pages(bench: Bench) -> dict[str, str]:
    def opened(act) -> str:
        return milliseconds([seconds(lambda: (act(), wait(lambda: True, every_ms=0), paint()))])

    listed = {
        f"Window: opening {page.replace('_', ' ').capitalize()}": milliseconds([bench.go(page)])
        for page in ("history", "untagged", "folders", "album_artists")
    }
    equaliser = opened(bench.window.all_actions.playback.equaliser.trigger)
    QApplication.activeModalWidget().close()
    return listed | {
        "Window: the equaliser": equaliser,
        "Window: the mini player": opened(bench.window.show_mini_player),
    }


def editing(bench: Bench) -> dict[str, str]:
    """From an edit until the library shows it."""
    store = bench.context.store
    catalogue = store.snapshot.catalogue

    def saved(edit) -> str:
        loop = QEventLoop()
        make = partial(bench.context.edits.make, "edit", edit, lambda _: loop.quit())
        return milliseconds([seconds(lambda: (make(), loop.exec(), paint()))])

    bench.go("artists")
    largest = sorted(artists(catalogue), key=lambda artist: len(artist.ids))[-2:]
    return {
        "Window: merging two artists": saved(merge(catalogue, largest, largest[0].name)),
        "Window: renaming a tag": saved(tag_edits.rename(["rock"], "rock music")),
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
    make_up_scrobbles(library := Library.open(path := Path(sys.argv[1])))
    with WorkerPool() as pool:
        pool.submit(refit_if_needed, library, "best").result()
    bench = Bench(path)
    bench.settle()
    found = searching(bench) | narrowing(bench) | listening(bench) | other_pages(bench)
    found["Window: memory, with twelve years of history"] = f"{peak_megabytes():.0f} MB"
    bench.window.bring_forward()
    found |= editing(bench)
    bench.window.close()
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
