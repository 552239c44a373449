"""What the server is and can do, the user, and scanning."""

from musrec_desktop.runtime.progress import Activity
from musrec_desktop.server.call import Call, Endpoint
from musrec_desktop.server.protocol import Reply

EXTENSIONS: Reply = {  # the one reply that needs no login
    "openSubsonicExtensions": [
        {"name": name, "versions": [1]}
        for name in (
            "apiKeyAuthentication",
            "formPost",
            "indexBasedQueue",
            "songLyrics",
            "sonicSimilarity",
            "topSongsByArtistId",
            "transcodeOffset",
        )
    ]
}
_FOLDER_ID = 1  # the whole library is one music folder
_ROLES_GIVEN = ("download", "playlist", "coverArt", "comment", "stream", "jukebox")
_ROLES_WITHHELD = ("admin", "settings", "upload", "podcast", "share", "videoConversion")


def user(call: Call) -> Reply:
    return {
        "username": call.device.user,
        "scrobblingEnabled": True,
        **{f"{role}Role": role in _ROLES_GIVEN for role in _ROLES_GIVEN + _ROLES_WITHHELD},
        "folder": [_FOLDER_ID],
    }


def get_scan_status(call: Call) -> Reply:
    progress = call.backend.session.indexing.progress
    is_scanning = progress is not None and progress.activity is not Activity.ANALYSING
    return {"scanStatus": {"scanning": is_scanning, "count": len(call.catalogue)}}


def start_scan(call: Call) -> Reply:
    call.backend.on_main_thread(call.backend.session.indexing.rescan)
    return get_scan_status(call)


def _none_of(name: str, entry: str) -> Endpoint:
    """An endpoint for something that musrec lacks, and that apps ask for as they start."""
    return lambda _: {name: {entry: []}}


ENDPOINTS: dict[str, Endpoint] = {
    "ping": lambda _: {},
    "getLicense": lambda _: {"license": {"valid": True}},
    "tokenInfo": lambda call: {"tokenInfo": {"username": call.device.user}},
    "getUser": lambda call: {"user": user(call)},
    "getUsers": lambda call: {"users": {"user": [user(call)]}},
    "getMusicFolders": lambda _: {
        "musicFolders": {"musicFolder": [{"id": _FOLDER_ID, "name": "Music"}]}
    },
    "getScanStatus": get_scan_status,
    "startScan": start_scan,
    "getInternetRadioStations": _none_of("internetRadioStations", "internetRadioStation"),
    "getPodcasts": _none_of("podcasts", "channel"),
    "getNewestPodcasts": _none_of("newestPodcasts", "episode"),
    "getShares": _none_of("shares", "share"),
    "getVideos": _none_of("videos", "video"),
    "getChatMessages": _none_of("chatMessages", "chatMessage"),
}
