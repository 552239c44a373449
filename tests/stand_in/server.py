import json
import ssl
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.stand_in.cover_art import CoverArt
from tests.stand_in.lastfm import LastFm
from tests.stand_in.listenbrainz import ListenBrainz


class StandIn(ThreadingHTTPServer):
    def __init__(self, authority):
        super().__init__(("127.0.0.1", 0), _Handler)
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.netloc = f"127.0.0.1:{self.server_port}"
        self.lastfm, self.listenbrainz = LastFm(), ListenBrainz()
        self.cover_art = CoverArt(self.netloc)
        self.faults = deque()  # one a request: None, "cut", "cut after", "hang" or (status, body)
        self.requests, self.connections = [], 0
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
        if is_lastfm := address.path == "/2.0/":
            query = dict(parse_qsl(f"{address.query}&{body}"))
            server.requests.append(query)
        else:
            query = json.loads(body) if body else dict(parse_qsl(address.query))
            server.requests.append({"method": address.path, "query": query, **self.headers})
        fault = server.faults.popleft() if server.faults else None
        status, reply = fault if isinstance(fault, tuple) else (200, "")
        headers = {}
        if fault is None and server.cover_art.serves(address.path):
            status, reply, headers = server.cover_art.answer(address.path, query, self.headers)
        elif fault in (None, "cut after") and is_lastfm:
            reply = server.lastfm.answer(query)
        elif fault in (None, "cut after"):
            status, answer = server.listenbrainz.answer(address.path, query, self.headers)
            reply = json.dumps(answer)
        if fault == "hang":
            server.closing.wait(30)
        if isinstance(fault, str):
            self.close_connection = True
            return
        data = reply if isinstance(reply, bytes) else reply.encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(data))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST  # noqa: N815
