"""Answering one HTTP request: the login, the endpoint, and the reply or the error."""

import asyncio
import gzip
import logging
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from aiohttp import hdrs, web

from musrec_desktop.errors import UserError, describe
from musrec_desktop.server.backend import Backend
from musrec_desktop.server.call import Audio, Call, FromFiles, Picture
from musrec_desktop.server.conversions import Conversions
from musrec_desktop.server.devices import Device, all_devices
from musrec_desktop.server.endpoints import ENDPOINTS
from musrec_desktop.server.endpoints.system import EXTENSIONS
from musrec_desktop.server.logins import WrongLogins, logged_in_device
from musrec_desktop.server.playlists import served_playlists
from musrec_desktop.server.protocol import ApiError, Code, Parameters, Reply, failure, rendered
from musrec_desktop.server.transfers import Transfer
from musrec_desktop.server.view import View

_ENDPOINT_PATH = re.compile(r"/+rest/+([\w.]+?)(\.view)?")
_API_THREADS = 4
_FILE_THREADS = 8
_MIN_COMPRESSED_BYTES = 4096
_COVER_CACHE_SECONDS = 3600
_WRONG_LOGINS = (Code.WRONG_LOGIN, Code.WRONG_API_KEY)

_log = logging.getLogger("musrec")


class _Body(NamedTuple):
    data: bytes
    headers: dict[str, str]
    status: int = HTTPStatus.OK


class _Exchange:
    """What is known of a request so far, which an error's reply needs too."""

    def __init__(self, request: web.BaseRequest, form: bytes) -> None:
        path = _ENDPOINT_PATH.fullmatch(request.path)
        self.endpoint = path[1] if path else ""
        self.parameters = Parameters("")
        self.device: Device | None = None
        self._query, self._form = request.rel_url.raw_query_string, form
        self._takes_gzip = "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, "")

    def read_parameters(self) -> None:
        query = self._query.encode(errors="surrogateescape")
        self.parameters = Parameters(b"&".join([query, self._form]).decode(errors="replace"))

    def body(self, answer: Reply | Picture, status: int = HTTPStatus.OK) -> _Body:
        if isinstance(answer, Picture):
            caching = f"private, max-age={_COVER_CACHE_SECONDS}"
            return _Body(
                answer.data, {"Content-Type": answer.content_type, "Cache-Control": caching}
            )
        data, content_type = rendered(answer, as_json=self.parameters.text("f", "") == "json")
        headers = {"Content-Type": content_type, "Cache-Control": "no-store"}
        if self._takes_gzip and len(data) >= _MIN_COMPRESSED_BYTES:
            data, headers["Content-Encoding"] = gzip.compress(data, compresslevel=1), "gzip"
        return _Body(data, headers, status)


class Handler:
    """Use it on the server's event loop. Endpoints run on threads."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._conversions, self._wrong_logins = backend, Conversions(), WrongLogins()
        self._api_threads = ThreadPoolExecutor(_API_THREADS, "musrec-api")
        self._file_threads = ThreadPoolExecutor(_FILE_THREADS, "musrec-api-files")
        self._has_mixes = False
        self._api_threads.submit(lambda: View(backend).genres)  # which needs the index too
        backend.session.store.prepared.connect(self._make_index)

    async def respond(self, request: web.BaseRequest, form: bytes) -> web.StreamResponse:
        exchange, transfer = _Exchange(request, form), Transfer(request, self._file_threads)
        if not exchange.endpoint:
            return web.Response(
                status=HTTPStatus.OK if request.path == "/" else HTTPStatus.NOT_FOUND,
                text="Give this address to an OpenSubsonic app.\n",
            )
        try:
            await self._send_answer(exchange, transfer)
        except Exception as error:
            if transfer.has_begun:  # or the app would take a part for the whole
                if request.transport:
                    request.transport.abort()
                return transfer.response
            told = _as_api_error(error, exchange.endpoint)
            if told.code in _WRONG_LOGINS:
                await asyncio.sleep(self._wrong_logins.next_delay(request.remote or ""))
            await transfer.send_body(
                *exchange.body(failure(told.code, str(told)), told.http_status)
            )
        return transfer.response

    def close(self) -> None:
        self._backend.session.store.prepared.disconnect(self._make_index)
        self._backend.close()
        self._conversions.close()
        for threads in (self._api_threads, self._file_threads):
            threads.shutdown(wait=False, cancel_futures=True)

    async def _send_answer(self, exchange: _Exchange, transfer: Transfer) -> None:
        loop = asyncio.get_running_loop()
        try:
            answer = await loop.run_in_executor(self._api_threads, self._answer, exchange)
        finally:
            if exchange.device:
                self._warm_up()
                # For apps that run in a browser. A page without a login can read nothing.
                transfer.response.headers[hdrs.ACCESS_CONTROL_ALLOW_ORIGIN] = "*"
        if isinstance(answer, Audio):
            assert exchange.device
            await transfer.send_audio(answer, exchange.device, self._conversions)
        elif isinstance(answer, FromFiles):
            await transfer.send_body(*await transfer.in_thread(partial(_read, exchange, answer)))
        else:
            await transfer.send_body(*answer)

    def _answer(self, exchange: _Exchange) -> _Body | Audio | FromFiles:
        exchange.read_parameters()
        if exchange.endpoint == "getOpenSubsonicExtensions":
            return exchange.body(EXTENSIONS)
        exchange.device = logged_in_device(all_devices(self._backend.library), exchange.parameters)
        self._backend.note_seen(exchange.device)
        if not (endpoint := ENDPOINTS.get(exchange.endpoint)):
            raise ApiError(Code.GENERIC, "musrec does not offer that", HTTPStatus.NOT_FOUND)
        answer = endpoint(Call(self._backend, exchange.device, exchange.parameters))
        return exchange.body(answer) if isinstance(answer, dict) else answer

    def _make_index(self) -> None:
        """Index a changed library before an app has to wait for that."""
        with suppress(RuntimeError):  # the server has just closed, on its own thread
            self._api_threads.submit(lambda: View(self._backend).index)

    def _warm_up(self) -> None:
        """Prepare what is slow the first time, now that a device has come."""
        self._conversions.warm_up()
        if not self._has_mixes:
            self._has_mixes = True
            view = View(self._backend)
            self._api_threads.submit(lambda: [one.rows() for one in served_playlists(view)])


def _read(exchange: _Exchange, answer: FromFiles) -> _Body:
    return exchange.body(answer.read())


def _as_api_error(error: Exception, endpoint: str) -> ApiError:
    """The error as an app is told it, which is never with a path of this computer."""
    if isinstance(error, ApiError):
        return error
    if isinstance(error, FileNotFoundError):
        return ApiError(Code.NOT_FOUND, "The song's file is missing")
    if isinstance(error, OSError):
        return ApiError(Code.GENERIC, error.strerror or "The file could not be read")
    if isinstance(error, UserError | sqlite3.DatabaseError):
        return ApiError(Code.GENERIC, describe(error))
    _log.error("The endpoint %s failed", endpoint, exc_info=error)
    return ApiError(Code.GENERIC, "musrec failed; see its log", HTTPStatus.INTERNAL_SERVER_ERROR)
