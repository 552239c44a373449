"""One window for each library: a second launch hands its files to the first."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtNetwork import QLocalServer, QLocalSocket

_WAIT_MS = 1000


def hand_over(library: Path, paths: Sequence[Path]) -> bool:
    """False if no window has this library open."""
    socket = QLocalSocket()
    socket.connectToServer(_name(library))
    if not socket.waitForConnected(_WAIT_MS):
        return False
    socket.write(b"\0".join(map(os.fsencode, paths)))
    socket.waitForBytesWritten(_WAIT_MS)
    socket.disconnectFromServer()
    return True


def listen(library: Path, receive: Callable[[list[Path]], object]) -> QLocalServer:
    def read(socket: QLocalSocket) -> None:
        parts = bytes(socket.readAll().data()).split(b"\0")
        receive([Path(os.fsdecode(part)) for part in parts if part])
        socket.deleteLater()

    def accept() -> None:
        socket = server.nextPendingConnection()
        socket.disconnected.connect(lambda: read(socket))

    QLocalServer.removeServer(_name(library))  # left by a crash, since nobody answered
    server = QLocalServer()
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    server.newConnection.connect(accept)
    server.listen(_name(library))
    return server


def _name(library: Path) -> str:
    name = f"musrec-{hashlib.sha256(os.fsencode(library.resolve())).hexdigest()[:16]}"
    return os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), name)
