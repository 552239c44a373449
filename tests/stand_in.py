"""An HTTPS server on loopback that answers as Last.fm and ListenBrainz do, faults included."""

import hashlib
import json
import ssl
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

KEY, SECRET, SESSION = "key-0123456789", "secret-0123456789", "session-0123456789"


def lastfm_error(code):
    return f'<lfm status="failed"><error code="{code}">No</error></lfm>'


class StandIn(ThreadingHTTPServer):
    def __init__(self, authority):
        super().__init__(("127.0.0.1", 0), _Handler)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.netloc = f"127.0.0.1:{self.server_port}"
        self.tags = {}  # by (scope, artist, title)
        self.corrections = {}  # of artists' names
        self.recordings = {}  # ListenBrainz's entries by id, and ids by (artist, title)
        self.faults = deque()  # one a request: None, "cut", "cut after", "hang" or (status, body)
        self.requests, self.connections = [], 0
        self.scrobbles, self.loved, self.top_tracks = [], set(), []
        self.approved = True
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.socket.close()

    def handle_error(self, request, client_address):
        """Clients hang up on the faults."""

    def asked(self, method):
        return [request for request in self.requests if request.get("method") == method]

    def lastfm(self, form):
        if form["api_key"] != KEY:
            return lastfm_error(10)
        signed = "".join(name + form[name] for name in sorted(form) if name != "api_sig") + SECRET
        if form.get("api_sig") not in (None, hashlib.md5(signed.encode()).hexdigest()):
            return lastfm_error(13)
        owner, verb = form["method"].split(".")
        answer = getattr(self, f"_{verb.lower()}")(owner, form)
        return (
            lastfm_error(answer) if isinstance(answer, int) else f'<lfm status="ok">{answer}</lfm>'
        )

    def listenbrainz(self, path, query):
        if path == "/acr-lookup/json":
            names = [(row["artist_credit_name"], row["recording_name"]) for row in query]
            return [
                {"index": at, "recording_mbid": self.recordings[name]}
                for at, name in enumerate(names)
                if name in self.recordings
            ]
        if path == "/1/metadata/artist/":
            return [
                {"artist_mbid": mbid, **self.recordings[mbid]}
                for mbid in query["artist_mbids"].split(",")
                if mbid in self.recordings
            ]
        return {
            mbid: self.recordings[mbid]
            for mbid in query["recording_mbids"]
            if mbid in self.recordings
        }

    def _gettoptags(self, owner, form):
        artist = (
            self.corrections.get(form["artist"], form["artist"])
            if form.get("autocorrect")
            else form["artist"]
        )
        tags = self.tags.get((owner, artist, form.get("track") or form.get("album") or ""))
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
        count = sum(name.startswith("timestamp[") for name in form)
        fields = ("artist", "track", "timestamp", "chosenByUser")
        self.scrobbles += [{name: form[f"{name}[{at}]"] for name in fields} for at in range(count)]
        return "<scrobbles/>"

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


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        self.server.connections += 1
        super().setup()

    def log_message(self, *_):
        pass

    def do_POST(self):
        server, address = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_lastfm = address.path == "/2.0/"
        query = (
            json.loads(body)
            if body and not is_lastfm
            else dict(parse_qsl(f"{address.query}&{body}"))
        )
        server.requests.append(query if is_lastfm else {"method": address.path, "query": query})
        fault = server.faults.popleft() if server.faults else None
        status, reply = fault if isinstance(fault, tuple) else (200, "")
        if fault in (None, "cut after"):
            reply = (
                server.lastfm(query)
                if is_lastfm
                else json.dumps(server.listenbrainz(address.path, query))
            )
        if fault == "hang":
            server.closing.wait(30)
        if isinstance(fault, str):
            self.close_connection = True
            return
        data = reply if isinstance(reply, bytes) else reply.encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST  # noqa: N815
