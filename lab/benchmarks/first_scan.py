"""A newcomer's first scan in the real window, as JSON. lab.benchmarks.scale runs it."""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.benchmarks.measuring import seconds, start_workers_as_musrec_does
from lab.benchmarks.window import Bench, longest_pause, paint
from musrec_desktop.ui.launch import start_application


def main() -> None:
    start_workers_as_musrec_does()
    start_application()
    music, count = Path(sys.argv[1]), int(sys.argv[2])
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder, "library.db"))
        shown, pauses = lambda: len(bench.table.tracks.ids), []

        def wait_for(tracks: int) -> None:
            pauses.append(longest_pause(lambda: shown() >= tracks))
            paint()

        first = seconds(lambda: (bench.window.all_actions.files.open_paths([music]), wait_for(1)))
        rest = seconds(lambda: wait_for(count))
        bench.window.close()
    found = {
        "Window: first scan, first tracks shown": f"{first:.2f} s",
        "Window: first scan, files shown a second": f"{count / (first + rest):,.0f}",
        "Window: first scan, longest pause": f"{1000 * max(pauses):.0f} ms",
    }
    print(json.dumps(found), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
