"""One window for each library: a second launch hands its files to the first."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QDir, QLockFile
from PySide6.QtNetwork import QLocalServer, QLocalSocket

_WAIT_MS = 1000
_RETRY_MS = 100


class SingleInstance:
    def __init__(self, library: Path) -> None:
        digest = hashlib.sha256(os.fsencode(library.resolve())).hexdigest()[:16]
        folder = os.environ.get("XDG_RUNTIME_DIR") or QDir.tempPath()
        self._address = os.path.join(folder, f"musrec-{digest}")
        self._lock = QLockFile(f"{self._address}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process has gone
        self._server = QLocalServer()

    def claim(self, paths: Sequence[Path]) -> bool:
        """True if this launch is to open the window; otherwise another has been given `paths`."""
        wait_ms = 0
        while not self._lock.tryLock(wait_ms):
            if self._hand_over(paths):
                return False
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break  # no lock can be made, as on a full disk
            wait_ms = _RETRY_MS  # its holder is still opening the library, or is closing
        return True

    def listen(self, receive: Callable[[list[Path]], object]) -> None:
        def read(socket: QLocalSocket) -> None:
            parts = bytes(socket.readAll().data()).split(b"\0")
            receive([Path(os.fsdecode(part)) for part in parts if part])
            socket.deleteLater()

        def accept() -> None:
            socket = self._server.nextPendingConnection()
            socket.disconnected.connect(lambda: read(socket))

        QLocalServer.removeServer(self._address)  # left by a crash
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(accept)
        self._server.listen(self._address)

    def stop_listening(self) -> None:
        """Another launch now waits until the lock is released, or this process ends."""
        self._server.close()

    def release(self) -> None:
        self._lock.unlock()

    def _hand_over(self, paths: Sequence[Path]) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address)
        if not socket.waitForConnected(_WAIT_MS):
            return False
        socket.write(b"\0".join(map(os.fsencode, paths)))
        socket.waitForBytesWritten(_WAIT_MS)
        socket.disconnectFromServer()
        return True
