"""Sending bodies and audio to an app, which may be slow or gone."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from http import HTTPStatus
from typing import BinaryIO, TypeVar
from urllib.parse import quote

from aiohttp import hdrs, web

from musrec_desktop.errors import UserError
from musrec_desktop.server import formats
from musrec_desktop.server.call import Audio
from musrec_desktop.server.conversions import Conversions, Job
from musrec_desktop.server.devices import Device, is_paired
from musrec_desktop.server.protocol import ApiError, Code

Result = TypeVar("Result")

STALLED_SECONDS = 300  # for which an app may read nothing, as it does while paused
_CHUNK_BYTES = 256 * 1024
_FIRST_POLL_SECONDS = 0.005  # for a growing file's first bytes
_POLL_SECONDS = 0.02
_MIN_FIRST_BYTES = 1024  # more than a header


class Transfer:
    """One response. Once `has_begun`, an error can only close the connection."""

    def __init__(self, request: web.BaseRequest, file_threads: Executor) -> None:
        self.response = web.StreamResponse(headers={"X-Content-Type-Options": "nosniff"})
        self._request, self._file_threads = request, file_threads

    @property
    def has_begun(self) -> bool:
        return self.response.prepared

    async def in_thread(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._file_threads, work)

    async def send_body(self, body: bytes, headers: dict[str, str], status: int = 200) -> None:
        self.response.set_status(status)
        if await self._begin(headers, len(body)):
            for start in range(0, len(body), _CHUNK_BYTES):
                await self._write(body[start : start + _CHUNK_BYTES])

    async def send_audio(self, audio: Audio, device: Device, conversions: Conversions) -> None:
        track, conversion = audio.track, audio.conversion
        try:
            status = await self.in_thread(partial(os.stat, track.path))
        except OSError:
            raise ApiError(Code.NOT_FOUND, "The song's file is missing") from None
        version = "-".join(map(str, [status.st_mtime_ns, status.st_size, *(conversion or ())]))
        suffix = conversion.suffix if conversion else formats.suffix_of(track.path)
        headers = {"Content-Type": formats.content_type(suffix), "Accept-Ranges": "bytes"}
        headers["ETag"] = f'"{track.id}-{track.start}-{track.end}-{version}"'
        if audio.file_name:
            name = quote(audio.file_name, safe="")
            headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
        if not conversion:
            with await self.in_thread(lambda: open(track.path, "rb", buffering=0)) as file:
                await self._send_file(file, status.st_size, headers, device)
            return
        with conversions.reading(track, conversion, version) as job, job.path.open("rb") as file:
            # Only the whole of it can be sent before its length is known.
            is_whole = self._request.headers.get(hdrs.RANGE, "bytes=0-") == "bytes=0-"
            while not job.future.done() and not (is_whole and _size(file) >= _MIN_FIRST_BYTES):
                await asyncio.sleep(_FIRST_POLL_SECONDS if is_whole else _POLL_SECONDS)
            if job.future.done():
                job.future.result()
                await self._send_file(file, _size(file), headers, device)
            elif await self._begin(headers, None):
                await self._send_growing_file(file, job, device)

    async def _send_file(
        self, file: BinaryIO, size: int, headers: dict[str, str], device: Device
    ) -> None:
        start, end = 0, size
        if wanted := self._wanted_range(headers["ETag"]):
            start, end, _ = wanted.indices(size)
            if start >= end:
                unsatisfiable = HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
                await self.send_body(b"", {"Content-Range": f"bytes */{size}"}, unsatisfiable)
                return
            self.response.set_status(HTTPStatus.PARTIAL_CONTENT)
            headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
        if await self._begin(headers, end - start):
            file.seek(start)
            while start < end:
                if not (chunk := await self._read(file, end - start, device)):
                    raise UserError("The file became shorter while it was sent")
                start += len(chunk)
                await self._write(chunk)

    async def _send_growing_file(self, file: BinaryIO, job: Job, device: Device) -> None:
        while True:
            was_done = job.future.done()
            if chunk := await self._read(file, _CHUNK_BYTES, device):
                await self._write(chunk)
            if len(chunk) < _CHUNK_BYTES:
                if was_done:
                    return job.future.result()
                await asyncio.sleep(_POLL_SECONDS)

    def _wanted_range(self, etag: str) -> slice | None:
        """The bytes that are asked for; None for all, as when the range is not understood."""
        headers = self._request.headers
        try:
            is_asked = hdrs.RANGE in headers and headers.get(hdrs.IF_RANGE, etag) == etag
            return self._request.http_range if is_asked else None
        except ValueError:
            return None

    async def _read(self, file: BinaryIO, most: int, device: Device) -> bytes:
        def read() -> bytes:
            if not is_paired(device):
                raise ApiError(Code.WRONG_LOGIN, "The device is no longer paired")
            return file.read(min(most, _CHUNK_BYTES))

        return await self.in_thread(read)

    async def _begin(self, headers: dict[str, str], length: int | None) -> bool:
        """Send the headers. Returns whether a body should follow."""
        self.response.headers.update(headers)
        self.response.content_length = length
        await self.response.prepare(self._request)
        return self._request.method != hdrs.METH_HEAD

    async def _write(self, chunk: bytes) -> None:
        async with asyncio.timeout(STALLED_SECONDS):
            await self.response.write(chunk)


def _size(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size
