"""A served library on loopback, and an app that talks to it."""

import asyncio
import http.client
import json
import threading
import time
from concurrent.futures import Future
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

from musrec_desktop.core.session import Session
from musrec_desktop.library.tracks import track_count
from musrec_desktop.server import devices
from musrec_desktop.server.listener import Listener
from musrec_desktop.server.options import ServerOptions
from tests.server.specification import check_reply

LOOPBACK = ServerOptions("127.0.0.1", 0)
PATIENCE_SECONDS = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


class App:
    def __init__(self, address, device):
        self.port, self.device = urlsplit(address).port, device
        self.login = {"u": device.user, "p": device.secret}

    def connect(self, source="127.0.0.1"):
        return http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS, (source, 0))

    def path(self, endpoint, login=None, **parameters):
        login = self.login if login is None else login
        return f"/rest/{endpoint}?{urlencode(login | parameters, doseq=True)}"

    def get(self, endpoint, *, headers=None, method="GET", **parameters):
        """The HTTP response, with all of its `body` read."""
        connection = self.connect()
        connection.request(method, self.path(endpoint, **parameters), headers=headers or {})
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def reply(self, endpoint, **parameters):
        document = json.loads(self.get(endpoint, f="json", **parameters).body)
        check_reply(endpoint, document)
        return document["subsonic-response"]

    def __call__(self, endpoint, **parameters):
        """What a successful reply holds beside its envelope, if anything."""
        reply = self.reply(endpoint, **parameters)
        assert reply["status"] == "ok", reply["error"]
        return list(reply.values())[-1] if len(reply) > 5 else None

    def error(self, endpoint, **parameters):
        return self.reply(endpoint, **parameters)["error"]["code"]

    def xml(self, endpoint, **parameters):
        return ElementTree.fromstring(self.get(endpoint, **parameters).body)

    def search(self, query="", **parameters):
        counts = {f"{kind}Count": 500 for kind in ("artist", "album", "song")}
        return self("search3", query=query, **counts | parameters)

    def ids(self, kind="song"):
        """The id of everything of a kind, by its name."""
        return {one.get("title") or one["name"]: one["id"] for one in self.search()[kind]}


class ServedApp(App):
    """An app with a session and a server of its own."""

    def __init__(self, library, options=LOOPBACK):
        self.library, self.failures = library, []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.session = self.on_main_thread(self._open)
        until(lambda: self.session.store.snapshot.model or not track_count(library))
        self.listener = Listener(self.session, options)
        super().__init__(self.listener.addresses[0], devices.pair(library, "Ann's phone"))

    def on_main_thread(self, work):
        done = Future()
        self._loop.call_soon_threadsafe(lambda: done.set_result(work()))
        return done.result(PATIENCE_SECONDS)

    def refresh(self):
        done = threading.Event()
        self.on_main_thread(lambda: self.session.store.refresh(done.set))
        assert done.wait(PATIENCE_SECONDS)

    def _open(self):
        session = Session(self.library, self._loop)
        session.store.failed.connect(self.failures.append)
        session.indexing.rescan = lambda: None  # starting its workers would double a test's time
        return session

    def close(self):
        self.listener.close()
        self.on_main_thread(self.session.close)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert not self.failures


def titles(songs):
    return [song["title"] for song in songs]
