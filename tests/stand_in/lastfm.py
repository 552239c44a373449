"""Last.fm, following its documentation and what its clients' authors report."""

import hashlib
import time
from urllib.parse import unquote_plus
from xml.sax.saxutils import escape

KEY, SECRET, SESSION = "key-0123456789", "secret-0123456789", "session-0123456789"


def lastfm_error(code):
    return f'<lfm status="failed"><error code="{code}">No</error></lfm>'


class LastFm:
    def __init__(self):
        self.keys = {KEY}
        self.tags = {}  # by (scope, artist, title)
        self.similar = {}  # matches by (artist, title), by the same; an artist has no title
        self.corrections = {}  # of artists' names
        self.decodes_twice = {"getsimilar"}  # not known of gettoptags
        self.scrobbles, self.loved, self.top_tracks = [], set(), []
        self.ignored_artists, self.invalid_titles = set(), set()
        self.daily_limit = 2800
        self.approved = True

    def answer(self, form):
        if form["api_key"] not in self.keys:
            return lastfm_error(10)
        if "sk" in form and (form["sk"], form["api_key"], self.approved) != (SESSION, KEY, True):
            return lastfm_error(9)
        signed = "".join(name + form[name] for name in sorted(form) if name != "api_sig") + SECRET
        if form.get("api_sig") not in (None, hashlib.md5(signed.encode()).hexdigest()):
            return lastfm_error(13)
        owner, verb = form["method"].split(".")
        if verb.lower() in self.decodes_twice:
            form = {name: unquote_plus(value) for name, value in form.items()}
        if form.get("autocorrect"):
            form = form | {"artist": self.corrections.get(form["artist"], form["artist"])}
        answer = getattr(self, f"_{verb.lower()}")(owner, form)
        return (
            lastfm_error(answer) if isinstance(answer, int) else f'<lfm status="ok">{answer}</lfm>'
        )

    def _getsimilar(self, owner, form):
        matches = self.similar.get((form["artist"], form.get("track", "")))
        if matches is None:
            return 6
        entries = (
            f"<{owner}><name>{escape(title or artist)}</name><match>{match}</match>"
            + f"<artist><name>{escape(artist)}</name></artist>" * bool(title)
            + f"</{owner}>"
            for (artist, title), match in list(matches.items())[: int(form.get("limit", 100))]
        )
        return f"<similar{owner}s>{''.join(entries)}</similar{owner}s>"

    def _gettoptags(self, owner, form):
        tags = self.tags.get((owner, form["artist"], form.get("track") or form.get("album") or ""))
        if tags is None:
            return 6
        entries = (
            f"<tag><name>{escape(name)}</name><count>{count}</count></tag>"
            for name, count in tags.items()
        )
        return f"<toptags>{''.join(entries)}</toptags>"

    def _gettoken(self, *_):
        return "<token>token</token>"

    def _getsession(self, *_):
        return (
            f"<session><name>listener</name><key>{SESSION}</key></session>" if self.approved else 14
        )

    def _scrobble(self, _, form):
        """The reply is a success even if it ignores every play."""
        count = sum(name.startswith("timestamp[") for name in form)
        fields = ("artist", "track", "timestamp", "chosenByUser", "albumArtist")
        plays = [
            {name: form[f"{name}[{at}]"] for name in fields if f"{name}[{at}]" in form}
            for at in range(count)
        ]
        if count > 50 or any(play["track"] in self.invalid_titles for play in plays):
            return 6
        entries = (
            f'<scrobble><ignoredMessage code="{self._take(play)}"/></scrobble>' for play in plays
        )
        return f"<scrobbles>{''.join(entries)}</scrobbles>"

    def _take(self, play):
        if play["artist"] in self.ignored_artists:
            return 1
        if int(play["timestamp"]) < time.time() - 14 * 86_400:
            return 3
        if len(self.scrobbles) >= self.daily_limit:
            return 5
        self.scrobbles.append(play)
        return 0

    def _updatenowplaying(self, *_):
        return "<nowplaying/>"

    def _love(self, _, form):
        self.loved.add((form["artist"], form["track"]))
        return ""

    def _unlove(self, _, form):
        self.loved.discard((form["artist"], form["track"]))
        return ""

    def _getrecenttracks(self, _, form):
        plays = (
            f"<track><artist>{escape(play['artist'])}</artist><name>{escape(play['track'])}</name><album/>"
            f'<date uts="{play["timestamp"]}">then</date></track>'
            for play in self.scrobbles
            if int(form["from"]) < int(play["timestamp"]) < int(form["to"])
        )
        return f'<recenttracks totalPages="1">{"".join(plays)}</recenttracks>'

    def _gettoptracks(self, *_):
        return _track_list("toptracks", self.top_tracks)

    def _getlovedtracks(self, *_):
        return _track_list("lovedtracks", [(*names, 0) for names in self.loved])


def _track_list(element, tracks):
    entries = (
        f"<track><name>{escape(title)}</name><playcount>{plays}</playcount>"
        f'<date uts="1">then</date><artist><name>{escape(artist)}</name></artist></track>'
        for artist, title, plays in tracks
    )
    return f'<{element} totalPages="1">{"".join(entries)}</{element}>'
