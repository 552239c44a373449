"""One request from a device that has logged in, and the kinds of answer to it."""

from collections.abc import Callable
from typing import NamedTuple

from musrec_desktop.library.fields import Track
from musrec_desktop.server.backend import Backend
from musrec_desktop.server.devices import Device
from musrec_desktop.server.formats import Conversion
from musrec_desktop.server.protocol import Parameters, Reply
from musrec_desktop.server.view import View


class Call(View):
    def __init__(self, backend: Backend, device: Device, parameters: Parameters) -> None:
        super().__init__(backend)
        self.device, self.parameters = device, parameters

    def page(self, size: str, offset: str, default: int, most: int) -> slice:
        """The part of a list that the parameters with these two names ask for."""
        start = self.parameters.integer(offset, 0)
        return slice(start, start + self.parameters.integer(size, default, most))


class Audio(NamedTuple):
    track: Track
    conversion: Conversion | None
    file_name: str = ""  # to save it as; empty to play it


class Picture(NamedTuple):
    data: bytes
    content_type: str


class FromFiles(NamedTuple):
    """An answer that needs the music's drive, which may be slow and must hold up no other."""

    read: Callable[[], Reply | Picture]


Answer = Reply | Audio | FromFiles
Endpoint = Callable[[Call], Answer]
