"""Keeps tests away from the developer's own library, credentials, desktop and accounts."""

import os
import sys

_NO_SOCKET = "unix:path=/nonexistent"


def private_folders(home):
    """The environment that puts a user's folders in `home`, on Linux, Windows and macOS."""
    folders = {
        f"XDG_{kind.upper()}_HOME": os.path.join(home, kind)
        for kind in ("cache", "config", "data", "state")
    }
    for kind in ("APPDATA", "LOCAL_APPDATA", "MYMUSIC"):
        folders[f"WIN_PD_OVERRIDE_{kind}"] = os.path.join(home, kind.lower())
    return folders | ({"HOME": os.fspath(home)} if sys.platform == "darwin" else {})


def isolated_environment(home, authority, host="127.0.0.1:1"):
    """Private folders, no sound or session bus, and every service at `host`.

    Only `authority`'s certificates are trusted, so no real service can be reached.
    """
    certificate = os.path.join(home, "authority.pem")
    authority.cert_pem.write_to_path(certificate)
    return private_folders(home) | {
        "SSL_CERT_FILE": certificate,
        "MUSREC_LASTFM_HOST": host,
        "MUSREC_LISTENBRAINZ_HOST": host,
        "MUSREC_COVER_ART_HOST": host,
        "LASTFM_API_KEY": "",
        "no_proxy": "127.0.0.1",
        "NO_PROXY": "127.0.0.1",
        "DBUS_SESSION_BUS_ADDRESS": _NO_SOCKET,
        "PULSE_SERVER": _NO_SOCKET,
        "MUSREC_AUDIO_BACKEND": "null",  # miniaudio's device that plays in real time, unheard
    }
