"""ListenBrainz, following its server's source of August 2026."""

import hashlib
import re
import time
import unicodedata
from uuid import UUID

TOKEN = "token-0123456789"
_ALGORITHM = re.compile(r"session_based_days_7500_.*")
_WITH_CONTACT = re.compile(r"\S+/\S+ \( \S+ \)")


class HttpError(Exception):
    pass


def mbid_of(*names):
    return str(UUID(bytes=hashlib.md5("\n".join(names).encode()).digest()))


def _cleaned(text):
    """The server's also transliterates other scripts."""
    return re.sub(r"\W+", "", unicodedata.normalize("NFKD", text)).lower()


def _votes(tags, **more):
    return [{"tag": name, "count": count, **more} for name, count in tags.items()]


def _checked(mbids, most=1000):
    try:
        if 0 < len(mbids) <= most:
            return [str(UUID(mbid)) for mbid in mbids]
    except ValueError:
        pass
    raise HttpError(400, "invalid ids")


class ListenBrainz:
    def __init__(self):
        self.artist_tags, self.album_tags = {}, {}  # votes, by name
        self.similar_artists = {}  # scores by name, by name
        self.similar_songs = {}  # likewise, by (credit, title)
        self.listens, self.loved, self.playing = [], set(), []
        self._recordings, self._by_names, self._artists = {}, {}, {}

    def add(self, credit, title, *, artists=(), album="", tags=None):
        """A recording, whose canonical release is `album`. Returns its id."""
        mbid, artists = mbid_of(credit, title), artists or [credit]
        self._recordings[mbid] = credit, title, artists, album, tags or {}
        self._by_names[_cleaned(credit + title)] = mbid
        self._artists |= {mbid_of(name): name for name in artists}
        return mbid

    def answer(self, path, query, headers):
        name = path.removeprefix("/1").removesuffix("/json").strip("/")
        try:
            if not _WITH_CONTACT.fullmatch(headers["User-Agent"]):
                raise HttpError(403, "Forbidden")
            self._is_user = headers.get("Authorization") == f"Token {TOKEN}"
            return 200, getattr(self, "_" + re.sub(r"\W", "_", name))(query)
        except HttpError as error:
            return error.args[0], {"code": error.args[0], "error": error.args[1]}

    def _acr_lookup(self, query):
        """Of inputs that are alike once cleaned, only the last is answered."""
        index = {
            _cleaned(row["artist_credit_name"] + row["recording_name"]): at
            for at, row in enumerate(query)
        }
        return [
            {"index": at, "recording_mbid": self._by_names[key]}
            for key, at in index.items()
            if key in self._by_names
        ]

    def _metadata_recording(self, query):
        """An id that has been merged into another is unknown."""
        entries = {
            mbid: self._entry(*self._recordings[mbid])
            for mbid in _checked(query["recording_mbids"])
            if mbid in self._recordings
        }
        parts = ["recording", *query["inc"].split()]
        return {mbid: {part: entry[part] for part in parts} for mbid, entry in entries.items()}

    def _entry(self, credit, title, artists, album, tags):
        credited = [{"artist_mbid": mbid_of(name), "name": name} for name in artists]
        return {
            "recording": {"name": title},
            "artist": {"name": credit, "artists": credited},
            "release": {"name": album},
            "tag": {
                "recording": _votes(tags),
                "release_group": _votes(self.album_tags.get(album, {})),
                "artist": [tag for name in artists for tag in self._of_artist(name)],
            },
        }

    def _of_artist(self, name):
        return _votes(self.artist_tags.get(name, {}), artist_mbid=mbid_of(name))

    def _metadata_artist(self, query):
        return [
            {"artist_mbid": mbid, "tag": {"artist": self._of_artist(self._artists[mbid])}}
            for mbid in _checked(query["artist_mbids"].split(","))
            if mbid in self._artists
        ]

    def _similar_artists(self, query):
        lists = {
            mbid: self.similar_artists.get(self._artists.get(mbid), {})
            for mbid in _checked(query[0]["artist_mbids"])
        }
        return self._similar(query, lists, lambda name: {"name": name})

    def _similar_recordings(self, query):
        lists = {
            mbid: self.similar_songs.get(self._recordings.get(mbid, ())[:2], {})
            for mbid in _checked(query[0]["recording_mbids"])
        }
        fields = "artist_credit_name", "recording_name"
        return self._similar(query, lists, lambda names: dict(zip(fields, names, strict=True)))

    def _similar(self, query, lists, describe):
        """A neighbour of several references is repeated, with the last one's id and score."""
        if not _ALGORITHM.fullmatch(query[0]["algorithm"]):
            raise HttpError(400, "value is not a valid enumeration member")
        last = {
            other: {"reference_mbid": mbid, "score": score}
            for mbid, scores in lists.items()
            for other, score in scores.items()
        }
        return [describe(other) | last[other] for scores in lists.values() for other in scores]

    def _validate_token(self, _):
        return {"valid": True, "user_name": "listener"} if self._is_user else {"valid": False}

    def _submit_listens(self, query):
        """One bad listen fails them all. A repeated one is kept once."""
        self._check_user()
        kind, listens = query["listen_type"], query["payload"]
        if not 0 < len(listens) <= (1000 if kind == "import" else 1):
            raise HttpError(400, "Wrong number of listens.")
        for listen in listens:
            details = listen["track_metadata"]
            if ("listened_at" in listen) == (kind == "playing_now"):
                raise HttpError(400, "listened_at is missing or out of place.")
            if listen.get("listened_at", 0) >= time.time() + 3600:
                raise HttpError(400, "Value for key listened_at is too high.")
            if details["additional_info"].get("duration", 1) <= 0:
                raise HttpError(400, "Value for duration is invalid.")
            if "recording_mbid" in details["additional_info"]:
                _checked([details["additional_info"]["recording_mbid"]])
        kept = self.playing if kind == "playing_now" else self.listens
        kept += [listen for listen in listens if listen not in kept]
        return {"status": "ok"}

    def _feedback_recording_feedback(self, query):
        self._check_user()
        (mbid,) = _checked([query["recording_mbid"]])
        (self.loved.add if query["score"] == 1 else self.loved.discard)(mbid)
        return {"status": "ok"}

    def _check_user(self):
        if not self._is_user:
            raise HttpError(401, "Invalid authorization token.")
