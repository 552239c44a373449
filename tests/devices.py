"""Phones and shares: real gvfs, and a stand-in for its MTP backend."""

import builtins
import errno
import io
import os
import shutil
import signal
import subprocess
import time
from collections import namedtuple
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.systems import IS_WINDOWS

_GVFS_PROGRAMS = ["/usr/libexec/gvfsd", "/usr/libexec/gvfsd-fuse", "/usr/libexec/gvfsd-localtest"]
_GVFS_SESSION = """
/usr/libexec/gvfsd --no-fuse &
gdbus wait --session --timeout 10 org.gtk.vfs.Daemon
/usr/libexec/gvfsd-fuse "$0" -f &
gio mount localtest:/// && wait $!
"""
_GVFS_START_SECONDS = 20
Usage = namedtuple("Usage", "total used free")


@contextmanager
def gvfs_mount(folder):
    """Yield the root of this computer's files, as gvfs shows it on a private bus."""
    needed = [*_GVFS_PROGRAMS, "dbus-run-session", "fusermount3", "gdbus", "gio"]
    if missing := [name for name in needed if not shutil.which(name)]:
        pytest.skip(f"needs gvfs: there is no {missing[0]}")
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        pytest.skip("needs FUSE: /dev/fuse cannot be opened")
    (mount := folder / "gvfs").mkdir()
    session = subprocess.Popen(
        ["dbus-run-session", "--", "sh", "-c", _GVFS_SESSION, mount],
        env=os.environ | {"XDG_RUNTIME_DIR": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + _GVFS_START_SECONDS
        while not (roots := list(mount.iterdir())):
            if session.poll() is not None or time.monotonic() > deadline:
                pytest.skip("needs FUSE: gvfs could not be mounted")
            time.sleep(0.05)
        yield roots[0]
    finally:
        subprocess.run(["fusermount3", "-uqz", mount], check=False)
        with suppress(ProcessLookupError):
            os.killpg(session.pid, signal.SIGKILL)
        session.wait()


def _error(number, path):
    return OSError(number, os.strerror(number), os.fspath(path))


class MtpDevice:
    """A folder that behaves, in this process, as gvfs's daemon/gvfsbackendmtp.c makes a phone.

    `renaming` chooses what `do_move` does:
    - "unsupported": the device cannot move objects;
    - "ignored": before gvfs 1.58, it deletes the destination and leaves the source's name;
    - "failing": the same, but the device refuses the move, after the deletion;
    - "cached": from 1.58 it renames, and the old name leads to the file until a listing.
    """

    def __init__(self, mount_point, monkeypatch, renaming):
        if IS_WINDOWS:
            pytest.skip("Windows has no gvfs, and shows no phone as a folder")
        self.path, self.capacity = mount_point, 10**9
        self.unplug_after_bytes = None
        self._renaming, self._old_names, self._is_connected = renaming, {}, True
        self._away = mount_point.with_name("unplugged")
        mount_point.mkdir(parents=True)
        self._real = {}
        for module, name, replacement in [
            (io, "open", self._open),
            (builtins, "open", self._open),
            (os, "replace", self._move),
            (os, "rename", self._move),
            (os, "unlink", self._delete),
            (os, "remove", self._delete),
            (os, "listdir", self._list),
            (os, "chmod", self._refuse(errno.ENOTSUP)),
            (os, "utime", self._refuse(errno.ENOTSUP)),
            (os, "chown", self._refuse(errno.ENOSYS)),
            (shutil, "disk_usage", lambda _: Usage(self.capacity, self.used, self._free)),
        ]:
            self._real[name] = getattr(module, name)
            monkeypatch.setattr(module, name, self._on_device(replacement, self._real[name]))

    @property
    def used(self):
        return sum(path.stat().st_size for path in self.path.rglob("*") if path.is_file())

    @property
    def _free(self):
        return self.capacity - self.used

    def unplug(self):
        """It leaves an empty mount point."""
        self._real["rename"](self.path, self._away)
        self.path.mkdir()
        self._is_connected, self.unplug_after_bytes = False, None

    def plug_in(self):
        self._real["rename"](self._away, self.path)
        self._is_connected = True

    def _on_device(self, replacement, real):
        def call(path=".", *args, **options):
            is_ours = not isinstance(path, int) and os.fsdecode(path).startswith(str(self.path))
            return (replacement if is_ours and self._is_connected else real)(path, *args, **options)

        return call

    def _refuse(self, number):
        def refuse(path, *_, **__):
            raise _error(number, path)

        return refuse

    def _open(self, path, mode="r", buffering=-1, encoding=None, errors=None, newline=None):
        if mode.startswith("r") and "+" in mode:
            raise _error(errno.ENOTSUP, path)
        if mode.startswith("r"):
            return self._real["open"](path, mode, buffering, encoding, errors, newline)
        file = io.BufferedWriter(_Upload(self, path, mode[0]))
        return file if "b" in mode else io.TextIOWrapper(file, encoding, errors, newline)

    def send(self, file, data):
        """Every failure of libmtp arrives as EIO, a full device included."""
        if not self._is_connected or len(data) > self._free:
            raise _error(errno.EIO, file.name)
        if self.unplug_after_bytes is not None:
            if len(data) > self.unplug_after_bytes:
                io.FileIO.write(file, data[: self.unplug_after_bytes])
                self.unplug()
                raise _error(errno.EIO, file.name)
            self.unplug_after_bytes -= len(data)
        return io.FileIO.write(file, data)

    def _move(self, source, target):
        if self._renaming == "unsupported":
            raise _error(errno.ENOTSUP, source)
        Path(target).unlink(missing_ok=True)
        if self._renaming == "failing":
            raise _error(errno.EIO, source)
        if self._renaming == "cached":
            self._real["rename"](source, target)
            self._old_names[os.fspath(source)] = target

    def _delete(self, path):
        self._real["unlink"](self._old_names.pop(os.fspath(path), path))

    def _list(self, folder):
        below = os.fsdecode(folder) + "/"
        self._old_names = {
            old: new for old, new in self._old_names.items() if not old.startswith(below)
        }
        return self._real["listdir"](folder)


class _Upload(io.FileIO):
    def __init__(self, device, path, mode):
        super().__init__(path, mode)
        self._device = device

    def write(self, data):
        return self._device.send(self, data)
