"""The HTTP server on its own thread: the socket, TLS, and the limits on connections."""

import asyncio
import errno
import logging
import os
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from http import HTTPStatus

from aiohttp import hdrs, web

from musrec_desktop.core.session import Session
from musrec_desktop.errors import UserError
from musrec_desktop.server.backend import Backend
from musrec_desktop.server.handler import Handler
from musrec_desktop.server.options import ServerOptions, is_private

MAX_CONNECTIONS = 128
MAX_CONNECTIONS_PER_ADDRESS = 48
MAX_BODY_BYTES = 1024**2
MAX_URL_BYTES = 128 * 1024  # apps send a whole queue in one
REQUEST_SECONDS = 30  # in which a connection's next request must have arrived whole
_HANDSHAKE_SECONDS = 10
_SHUTDOWN_SECONDS = 1

# aiohttp would log a malformed request whole, with its password.
_silent_log = logging.Logger("musrec.http", logging.CRITICAL + 1)


class Listener:
    """Listens until it is closed. Making one raises UserError if it cannot."""

    def __init__(
        self, session: Session, options: ServerOptions, on_seen: Callable[[], object] = bool
    ) -> None:
        """`on_seen` runs on the main thread when a device's last connection has been stored."""
        tls, self._socket = _tls_context(options), _listening_socket(options)
        self.addresses = options._replace(port=self._socket.getsockname()[1]).addresses()
        self._started: Future[Callable[[], object]] = Future()
        serving = self._serve(Backend(session, on_seen), options, tls)
        self._thread = threading.Thread(
            target=asyncio.run, args=[serving], name="musrec-server", daemon=True
        )
        self._thread.start()
        self._stop = self._started.result()

    def close(self) -> None:
        self._stop()
        self._thread.join()

    async def _serve(
        self, backend: Backend, options: ServerOptions, tls: ssl.SSLContext | None
    ) -> None:
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        try:
            handler = Handler(backend)
        except Exception as error:
            self._socket.close()
            self._started.set_exception(error)
            return
        with closing(handler):
            http = _HttpServer(handler, allow_public=options.allow_public)
            handshake = _HANDSHAKE_SECONDS if tls else None
            server = await loop.create_server(
                http, sock=self._socket, ssl=tls, ssl_handshake_timeout=handshake
            )
            self._started.set_result(lambda: loop.call_soon_threadsafe(stopped.set))
            await stopped.wait()
            server.close()
            http.abort_connections()
            await http.shutdown(_SHUTDOWN_SECONDS)


@dataclass
class _Connection:
    transport: asyncio.Transport
    address: str
    deadline: asyncio.TimerHandle | None = None

    def expect_request(self, *, expected: bool = True) -> None:
        if self.deadline:
            self.deadline.cancel()
        if expected:
            loop = asyncio.get_running_loop()
            self.deadline = loop.call_later(REQUEST_SECONDS, self.transport.abort)


class _HttpServer(web.Server):
    def __init__(self, handler: Handler, *, allow_public: bool) -> None:
        super().__init__(
            self._on_request,
            handler_cancellation=True,
            logger=_silent_log,
            access_log=None,
            max_line_size=MAX_URL_BYTES,
            auto_decompress=False,
            lingering_time=1,
        )
        self._handler, self._allows_public = handler, allow_public
        self._open: dict[web.RequestHandler, _Connection] = {}

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        address = (transport.get_extra_info("peername") or [""])[0]
        from_there = sum(other.address == address for other in self._open.values())
        has_room = len(self._open) < MAX_CONNECTIONS and from_there < MAX_CONNECTIONS_PER_ADDRESS
        if has_room and address and (self._allows_public or is_private(address)):
            self._open[handler] = _Connection(transport, address)
            self._open[handler].expect_request()
        else:
            transport.abort()

    def connection_lost(
        self, handler: web.RequestHandler, exc: BaseException | None = None
    ) -> None:
        super().connection_lost(handler, exc)
        if connection := self._open.pop(handler, None):
            connection.expect_request(expected=False)

    def abort_connections(self) -> None:
        for connection in self._open.values():
            connection.transport.abort()

    async def _on_request(self, request: web.BaseRequest) -> web.StreamResponse:
        if not (connection := self._open.get(request.protocol)):
            return web.Response(status=HTTPStatus.FORBIDDEN)
        if request.method not in (hdrs.METH_GET, hdrs.METH_HEAD, hdrs.METH_POST):
            return web.Response(status=HTTPStatus.METHOD_NOT_ALLOWED)
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
        form = await request.clone(client_max_size=MAX_BODY_BYTES).read()
        connection.expect_request(expected=False)
        try:
            return await self._handler.respond(request, form)
        finally:
            connection.expect_request(expected=request.protocol in self._open)


def _listening_socket(options: ServerOptions) -> socket.socket:
    host, port = options.host, options.port
    is_dual = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if is_dual or ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=is_dual)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use, perhaps by musrec; choose another") from None
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise UserError(f"Cannot listen on {host or 'port'} {port}: {reason}") from None


def _tls_context(options: ServerOptions) -> ssl.SSLContext | None:
    if not options.certificate:
        return None
    for path in filter(None, [options.certificate, options.key]):
        if not os.access(path, os.R_OK):
            raise UserError(f"The file {path} cannot be read")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With no password given, OpenSSL would ask for one on the terminal.
        context.load_cert_chain(options.certificate, options.key or None, password="")
    except OSError:
        raise UserError(
            f"{options.certificate} is not a PEM certificate with a matching, unencrypted key"
        ) from None
    return context
