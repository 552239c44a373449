"""The real window on one library, as JSON. lab.benchmarks.scale runs it in a fresh process."""

import json
import os
import shutil
import statistics
import sys
import time
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer
from PySide6.QtTest import QTest

import musrec_desktop.ui.import_hook  # noqa: F401
from lab.benchmarks.measuring import peak_megabytes, seconds, start_workers_as_musrec_does
from musrec_desktop.core.settings import Setting
from musrec_desktop.library.database import Library
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.ui.components.track_columns import KEYS
from musrec_desktop.ui.launch import start_application
from musrec_desktop.ui.routes import Page, Route
from musrec_desktop.ui.window import Window


def wait(condition=lambda: False, *, at_most: float = 600, every_ms: int = 5) -> None:
    loop, timer, deadline = QEventLoop(), QTimer(interval=every_ms), time.monotonic() + at_most
    timer.timeout.connect(lambda: (condition() or time.monotonic() > deadline) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def longest_pause(until) -> float:
    """The longest time between two ticks of a 5 ms timer."""
    ticks = [time.perf_counter()]
    wait(lambda: ticks.append(time.perf_counter()) or until())
    return max(later - earlier for earlier, later in pairwise(ticks))


def paint() -> None:
    """Whatever is waiting to be painted."""
    QCoreApplication.sendPostedEvents()


def process_age() -> float:
    started = int(Path("/proc/self/stat").read_text().split()[21]) / os.sysconf("SC_CLK_TCK")
    return time.clock_gettime(time.CLOCK_BOOTTIME) - started


def milliseconds(samples: list[float]) -> str:
    return f"{1000 * statistics.median(samples):.0f} ms (worst {1000 * max(samples):.0f})"


class Bench:
    def __init__(self, path: Path) -> None:
        library = Library.open(path)
        library.set_setting(Setting.ONLINE_OFFERED, True)
        self.window = Window(library)
        self.context = self.window.context
        self.browser = self.window.browser
        self.table = self.window.browser.page.table
        self.home = self.browser.own_pages[Page.HOME]
        self.window.show()
        wait(lambda: self.browser.page.view or self.home.shelves.shelves)
        self.window.repaint()

    def painted(self, act) -> float:
        """From the act until the page shows its result."""
        loop = QEventLoop()
        self.browser.shown.connect(loop.quit)
        self.home.shown.connect(loop.quit)
        return seconds(lambda: (act(), loop.exec(), paint()))

    def go(self, page, *rest) -> float:
        return self.painted(lambda: self.context.navigator.go(Route(Page(page), *rest)))

    def settle(self) -> None:
        wait(lambda: self.context.store.snapshot.model and not self.context.indexing.progress)
        wait(at_most=7)

    def frames(self, step) -> str:
        return milliseconds(
            [seconds(lambda: (step(), paint(), wait(lambda: True, every_ms=0))) for _ in range(60)]
        )

    def interactions(self) -> dict[str, str]:
        search, table, grid = self.browser.search, self.table, self.browser.page.grid
        self.go("tracks")
        keys = [self.painted(lambda key=key: QTest.keyClick(search, key)) for key in "dustla rock"]
        self.painted(lambda: self.browser.set_query(""))
        sorts = [
            self.painted(lambda section=section: table.cycle_sort(section))
            for section in map(KEYS.index, ["title", "title", "album", "duration", *["artist"] * 3])
        ]
        select_all = seconds(lambda: (table.selectAll(), paint(), table.selected_ids()))
        table.clearSelection()
        play_all = seconds(lambda: (self.browser.page.play_button.click(), paint()))
        self.context.player.stop()
        wait(at_most=1)
        bar, catalogue = table.verticalScrollBar(), self.context.store.snapshot.catalogue
        found = {
            "Window: keystroke to results": milliseconds(keys),
            "Window: sort": milliseconds(sorts),
            "Window: select all": milliseconds([select_all]),
            "Window: play all": milliseconds([play_all]),
            "Window: a frame of scrolling tracks": self.frames(
                lambda: bar.setValue(bar.value() + 333)
            ),
            "Window: More like this": milliseconds(
                [self.go("similar", "", (seed,)) for seed in range(1, 900, 100)]
            ),
            "Window: opening For you": milliseconds([self.go("mixes") for _ in range(3)]),
            "Window: a mix": milliseconds(
                [self.go(*card.route) for card in self.browser.page.view.listing.cards]
            ),
            "Window: a journey": milliseconds(
                [self.go("journey", "", (1, 900), RecommendOptions(length=12))]
            ),
            "Window: opening Home": milliseconds([self.go("home")]),
            "Window: a smart playlist": milliseconds(
                [self.go("smart_playlist", "", (number,)) for number in range(1, 5)]
            ),
            "Window: opening Playlists": milliseconds([self.go("playlists")]),
            "Window: opening Tags": milliseconds([self.go("tags")]),
            "Window: an artist's page": milliseconds(
                [self.go("artist", catalogue.get(seed).artist) for seed in range(1, 900, 150)]
            ),
            "Window: an album's page": milliseconds(
                [self.go("album", "", (seed,)) for seed in range(1, 900, 150)]
            ),
            "Window: opening Artists": milliseconds([self.go("artists")]),
            "Window: opening Albums": milliseconds([self.go("albums")]),
        }
        bar = grid.verticalScrollBar()
        found["Window: a frame of scrolling albums"] = self.frames(
            lambda: bar.setValue(bar.value() + 120)
        )
        canvas, go = self.browser.own_pages[Page.MAP].canvas, self.context.navigator.go
        found["Window: opening the map, the first time"] = milliseconds(
            [seconds(lambda: (go(Route(Page.MAP)), wait(canvas.isVisible, every_ms=1), paint()))]
        )
        found["Window: a frame of panning the map"] = self.frames(
            lambda: (canvas.viewport.pan(2, 1), canvas.update())
        )
        self.go("tracks")
        return found

    def tag_click(self, track_id: int) -> float:
        """Until a search shows the track. Untagged and recommendations use the same model."""
        name = f"clicked{track_id}x{time.time_ns()}"
        self.painted(lambda: self.browser.set_query(f"tag:{name}"))
        taken = self.painted(lambda: self.window.all_actions.tags.judge([track_id], name, True))
        while track_id not in self.table.tracks.ids:
            taken += self.painted(lambda: None)
        self.painted(lambda: self.browser.set_query(""))
        return taken

    def background_pause(self) -> str:
        """While 150 new files are scanned and analysed, and a new tag forces a refit."""
        store, indexing = self.context.store, self.context.indexing
        count = len(store.snapshot.catalogue)

        def is_done() -> bool:
            model = store.snapshot.model
            is_refitted = model is not None and len(model.traits.fitted) == count + 150
            return is_refitted and not indexing.progress

        with TemporaryDirectory() as folder:
            for track in islice(store.snapshot.catalogue, 150):
                shutil.copy(os.fsdecode(track.path), Path(folder, f"{track.id}.mp3"))
            self.window.all_actions.files.open_paths([Path(folder)])
            self.window.all_actions.tags.judge([1, 2, 3], f"new tag {count}", True)
            return f"{1000 * longest_pause(is_done):.0f} ms"

    def idle_load(self) -> str:
        processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
        used = lambda: sum(sum(process.cpu_times()[:2]) for process in processes)  # noqa: E731
        before = used()
        wait(lambda: True, every_ms=10_000)
        return f"{(used() - before) / 10:.1%}"


def main() -> None:
    start_workers_as_musrec_does()
    application = start_application()
    bench = Bench(Path(sys.argv[1]))
    found = {"Window: the opening page shown and playable": f"{process_age():.2f} s"}
    bench.painted(lambda: bench.browser.set_query("dust"))
    found["Window: a search at once, answered"] = f"{process_age():.2f} s"
    bench.painted(lambda: bench.browser.set_query(""))
    bench.settle()
    found["Window: processor when idle"] = bench.idle_load()
    found |= bench.interactions()
    found["Window: a tag, from click to search"] = milliseconds(
        [bench.tag_click(track_id) for track_id in range(10, 900, 100)]
    )
    found["Window: memory"] = f"{peak_megabytes():.0f} MB"
    found["Window: longest pause during background work"] = bench.background_pause()
    found["Window: memory, peak during a refit"] = f"{peak_megabytes():.0f} MB"
    found["Window: closing"] = milliseconds([seconds(bench.window.close)])
    print(json.dumps(found), flush=True)
    application.quit()
    os._exit(0)


if __name__ == "__main__":
    main()
