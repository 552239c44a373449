"""The open library and its player work with no window, on asyncio's event loop."""

import asyncio
import subprocess
import sys
from pathlib import Path

from musrec_desktop.core.session import Session
from musrec_desktop.history.listening import rate
from musrec_desktop.library.database import Library
from musrec_desktop.mixes.stations import Station
from tests.factories import by_title


async def listen(path):
    session = Session(Library.open(Path(path)), asyncio.get_running_loop())
    store, player, failures = session.store, session.player, []
    store.failed.connect(failures.append)

    async def until(condition):
        async with asyncio.timeout(60):
            while not condition():
                assert not failures
                await asyncio.sleep(0.01)

    await until(lambda: store.snapshot.model)
    first, second = (by_title(store.library)[f"calm song {number}"].id for number in (0, 1))
    player.play_tracks([first, second])
    await until(lambda: player.audio.is_playing)
    player.next()
    session.edits.make("rate", rate([second], 4))
    await until(lambda: player.track.rating == 4)
    session.radio.start(Station("calm song 1", (second,)))
    await until(lambda: len(player.queue.ids) > 3 and store.snapshot.catalogue.get(second).plays)
    print(store.snapshot.catalogue.get(player.queue.ids[1]).title)
    session.close()


def test_it_plays_skips_rates_and_runs_a_radio_without_qt(library):
    program = f"""
import asyncio, sys
sys.modules["PySide6"] = None  # importing it now fails
from tests.core.test_session import listen
asyncio.run(listen({str(library.path)!r}))
"""
    recommended = subprocess.run(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    assert recommended.startswith("calm song")
    skipped, played = (by_title(library)[f"calm song {number}"] for number in (0, 1))
    assert (skipped.skips, skipped.plays) == (1, 0)
    assert (played.rating, played.plays) == (4, 1)
