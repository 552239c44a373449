"""The drives that are mounted, and which paths lie on a network file system."""

import os
import sys
from pathlib import Path

import psutil

# Prefixes of file system types. FUSE counts, since sshfs, rclone and gvfs use it.
_NETWORK_TYPES = (
    "9p", "afpfs", "afs", "ceph", "cifs", "davfs", "fuse", "lustre", "macfuse", "nfs", "smb",
    "vboxsf", "virtiofs", "webdav",
)  # fmt: skip
_LOCAL_FUSE_TYPES = ("fuseblk", "fuse.fuse-overlayfs", "fuse.gocryptfs", "fuse.mergerfs")


def is_on_network(path: Path) -> bool:
    """Whether the file system that holds the path is shared over a network."""
    real, mounts = Path(os.path.realpath(path)), _mounts()
    if any(one.drive.startswith("\\\\") for one in (path, real)):  # a Windows share
        return True
    return next((mounts[folder] for folder in (real, *real.parents) if folder in mounts), False)


def reaches_network(folder: Path) -> bool:
    """Whether the folder, or any below it, is on a network file system."""
    below = (is_network for point, is_network in _mounts().items() if point.is_relative_to(folder))
    return is_on_network(folder) or any(below)


def drive_serials() -> dict[str, int]:
    """Each local drive's serial number, by its top folder. Only Windows changes drives' names."""
    if sys.platform == "win32":
        from musrec_desktop import windows

        return windows.drive_serials()
    return {}


def _mounts() -> dict[Path, bool]:
    """Each mount point, and whether it is of a network file system."""
    return {
        Path(mount.mountpoint): "remote" in mount.opts.split(",")  # as Windows says it
        or (mount.fstype.startswith(_NETWORK_TYPES) and mount.fstype not in _LOCAL_FUSE_TYPES)
        for mount in psutil.disk_partitions(all=True)
    }
