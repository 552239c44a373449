"""A small OpenSubsonic client for timing servers on loopback."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlencode

from lab.benchmarks.measuring import median_seconds

PAGE = 500  # songs, as Symfonium syncs
REPEATS = 15
STREAMS, STREAMING_SECONDS = 4, 30


class Client:
    def __init__(self, port, user, password):
        self.port, self.login = port, {"u": user, "p": password, "v": "1.10.2", "c": "lab"}

    def open(self, endpoint, **parameters):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=600)
        path = f"/rest/{endpoint}.view?{urlencode(self.login | parameters)}"
        connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
        return connection.getresponse()

    def body(self, endpoint, **parameters):
        with self.open(endpoint, **parameters) as response:
            body = response.read()
        body = gzip.decompress(body) if response.getheader("Content-Encoding") else body
        assert b"failed" not in body[:200], body[:400]
        return body

    def __call__(self, endpoint, key, **parameters):
        return json.loads(self.body(endpoint, f="json", **parameters))["subsonic-response"][key]

    def sync(self, form="json"):
        """Fetch every artist, album and song in pages, and return how many songs there were."""
        for kind in ("artist", "album", "song"):
            sizes = {f"{one}Count": PAGE * (one == kind) for one in ("artist", "album", "song")}
            found = 0
            for offset in count(0, PAGE):
                page = self.body("search3", query="", f=form, **sizes, **{f"{kind}Offset": offset})
                if form == "json":
                    size = len(json.loads(page)["subsonic-response"]["searchResult3"].get(kind, []))
                else:
                    size = page.count(f"<{kind} ".encode())
                found += size
                if size < PAGE:
                    break
        return found

    def median(self, endpoint, variants=({},) * REPEATS, **parameters):
        return median_seconds(
            lambda one: self.body(endpoint, f="json", **parameters, **one), variants
        )


def streamed_ids(client):
    return [one["id"] for one in client("search3", "searchResult3", query="title:streamed")["song"]]


def first_sound(client, song, codec):
    time.sleep(0.5)  # for the last conversion to stop
    started = time.perf_counter()
    with client.open("stream", id=song, format=codec) as response:
        assert response.getheader("Content-Type").startswith("audio/")
        response.read(8192)
        return time.perf_counter() - started


def stream_to_four(client):
    """Keep four conversions going as fast as they can. Returns how many were completed."""

    def keep_streaming(song, codec):
        done = 0
        while time.monotonic() < deadline:
            done += 1  # as the offset, so that none is found converted already
            client.body("stream", id=song, format=codec, timeOffset=done)
        return done

    deadline = time.monotonic() + STREAMING_SECONDS
    with ThreadPoolExecutor(STREAMS) as phones:
        return sum(phones.map(keep_streaming, streamed_ids(client), ["opus", "mp3"] * 2))
