"""Serving a library without a window."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack

from musrec_desktop.core.session import Session
from musrec_desktop.core.store import Store
from musrec_desktop.errors import describe
from musrec_desktop.library.database import Library
from musrec_desktop.server.listener import Listener
from musrec_desktop.server.options import ServerOptions

_CHANGE_CHECK_SECONDS = 1


async def serve_until_stopped(
    library: Library, options: ServerOptions, tell: Callable[[str], object]
) -> None:
    """Scan, analyse and serve until Ctrl+C or SIGTERM. `tell` gets each message for the user."""
    loop, opened, stopped = asyncio.get_running_loop(), asyncio.Event(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopped.set))
    async with AsyncExitStack() as stack:
        session = Session(library, loop)
        stack.callback(session.close)
        session.store.opened.connect(opened.set)
        session.store.message.connect(tell)
        session.store.failed.connect(lambda error: tell(describe(error)))
        stop = asyncio.create_task(stopped.wait())
        await asyncio.wait(
            [stop, asyncio.create_task(opened.wait())], return_when="FIRST_COMPLETED"
        )
        listener = Listener(session, options)
        stack.callback(listener.close)
        tell(f"Serving at {', '.join(listener.addresses)}. Press Ctrl+C to stop.")
        stack.callback(asyncio.create_task(_follow_other_commands(session)).cancel)
        await stop


async def _follow_other_commands(session: Session) -> None:
    """Take up what other processes write to the library, such as an imported playlist."""
    store, version, roots = session.store, None, _root_ids(session.store)
    while True:
        await asyncio.sleep(_CHANGE_CHECK_SECONDS)
        earlier, version = version, store.library.value("PRAGMA data_version")
        if version != earlier and not store.puts_off_refits:
            store.refresh()
        if roots != (roots := _root_ids(store)):
            session.indexing.rescan()  # which also watches a new folder


def _root_ids(store: Store) -> list[int]:
    return [root.id for root in store.snapshot.roots]
