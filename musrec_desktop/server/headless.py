"""Serving a library without a window."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack

from musrec_desktop.core.session import Session
from musrec_desktop.errors import describe
from musrec_desktop.library.database import Library
from musrec_desktop.server.listener import Listener
from musrec_desktop.server.options import ServerOptions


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
        await stop
