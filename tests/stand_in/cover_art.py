"""The Cover Art Archive's redirects and MusicBrainz's release search, following their sources."""

import json
import re

from tests.stand_in.listenbrainz import mbid_of

_MBID = r"[a-f0-9]{8}(-[a-f0-9]{4}){3}-[a-f0-9]{12}"
_PHRASE = r'"((?:[^"\\]|\\.)*)"'


def _words(text):
    return " ".join(re.findall(r"\w+", re.sub(r"\\(.)", r"\1", text).lower()))


class CoverArt:
    def __init__(self, netloc):
        self._netloc, self._releases, self._fronts = netloc, [], {}

    def add(self, artist, title, front, *, tracks=10, date=None, group=""):
        """A release, with a front cover unless that is None. Returns its id."""
        mbid = mbid_of("release", str(len(self._releases)))
        self._releases.append(
            {
                "id": mbid,
                "score": 100,
                "title": title,
                "artist-credit": [{"artist": {"id": mbid_of(artist), "name": artist}}],
                "release-group": {"id": mbid_of(artist, title, group), "primary-type": "Album"},
                "track-count": tracks,
            }
            | ({"date": date} if date else {})
        )
        self._fronts |= {mbid: front} if front else {}
        return mbid

    def serves(self, path):
        return path.startswith(("/ws/2/", "/release", "/download/"))

    def answer(self, path, query, headers):
        """The status, the body and further headers."""
        if path == "/ws/2/release":
            if not re.fullmatch(r"\S+/\S+ \( \S+ \)", headers["User-Agent"]):
                return 403, "Your requests are being throttled", {}
            return *self._search(query), {}
        if found := re.fullmatch(r"/download/mbid-(.{36})/.*", path):
            return 200, self._fronts[found[1]], {}
        _, entity, mbid, name = path.split("/")
        if not re.fullmatch(_MBID, mbid) or not re.fullmatch("front(-250|-500|-1200)?", name):
            return 400, "invalid MBID specified", {}
        for release in self._releases:
            own = release["release-group"] if entity == "release-group" else release
            if own["id"] == mbid and release["id"] in self._fronts:
                file = f"mbid-{release['id']}/mbid-{release['id']}-1_thumb500.jpg"
                return 307, "", {"Location": f"https://{self._netloc}/download/{file}"}
        return 404, f"No cover art found for {entity} {mbid}", {}

    def _search(self, query):
        """A phrase matches any name that holds its words, as in Solr."""
        asked = re.fullmatch(f"release:{_PHRASE} AND artist:{_PHRASE}", query["query"])
        if not asked or query.get("fmt") != "json":
            return 400, json.dumps({"error": "Cannot parse the query"})
        found = [
            release
            for release in self._releases
            if _words(asked[1]) in _words(release["title"])
            and _words(asked[2]) in _words(release["artist-credit"][0]["artist"]["name"])
        ]
        page = found[: min(100, int(query.get("limit", 25)))]
        return 200, json.dumps({"count": len(found), "offset": 0, "releases": page})
