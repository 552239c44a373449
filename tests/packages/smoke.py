"""Uses a built musrec as a user would: python -m tests.packages.smoke PROGRAM

It runs every command, the window, the server and both online clients, since a package can lack a
module or a file that any one of them loads. The rest of the tests check what they do.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import chdir, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import urlopen

import platformdirs
import psutil
import trustme

from musrec_desktop.library.database import Library
from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.online.outbox import SCROBBLING
from musrec_desktop.online.services import LASTFM, LISTENBRAINZ
from tests.audio_files import sound, write_audio, write_collection
from tests.history_files import Row, write_itunes
from tests.isolation import isolated_environment
from tests.stand_in import KEY, SECRET, TOKEN, StandIn
from tests.stand_in.lastfm import SESSION

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
PATIENCE_SECONDS = 300
SCROBBLED_SECONDS = 31  # shorter tracks are not scrobbled


class Musrec:
    """The program under test. It remembers which commands have been run."""

    def __init__(self, path):
        self.path, self.commands = path, set()

    def __call__(self, *words, typed=""):
        """Run a command, which must succeed, and return its output."""
        self.commands.add(words[0])
        done = subprocess.run(
            [self.path, *words],
            input=typed.encode(),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
        )
        errors = done.stderr.decode(errors="replace")
        assert done.returncode == 0 and "Traceback" not in errors, f"{words}:\n{errors}"
        return done.stdout.decode()

    def lines(self, *words, typed=""):
        return [json.loads(line) for line in self(*words, "--json", typed=typed).splitlines()]

    def tags(self, path):
        (line,) = self.lines("tags", path)
        return {(tag["source"], tag["name"]) for tag in line["tags"]}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(2)


@contextmanager
def started(*command):
    """A program that runs beside the test. It and its workers are killed if they outlast it."""
    process = psutil.Popen(command)
    try:
        yield process
    finally:
        if process.poll() is None:
            family = [process, *process.children(recursive=True)]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            psutil.wait_procs(family)


def ask_to_close(window):
    if sys.platform == "win32":
        for process in [window, *window.children(recursive=True)]:  # pip's program is a launcher
            subprocess.run(["taskkill", "/pid", str(process.pid)], capture_output=True)
    else:
        window.terminate()


def check_library(musrec, song):
    musrec("scan", "music")
    assert [track["status"] for track in musrec.lines("list")] == ["ready"] * 20
    assert "Кино" in musrec("list", "artist:Кино")
    assert "inferred" in {source for source, _ in musrec.tags(song)}
    assert "jazz" in musrec.lines("guide", "Miles Davis")[0]["tags"]
    musrec("edit", song, "--set", "title=Corrected", "--write")
    assert b"Corrected" in song.read_bytes()
    copy = Path(shutil.copy(song, "music/copy.flac"))
    musrec("scan")
    assert [len(found["tracks"]) for found in musrec.lines("duplicates")] == [2]
    copy.unlink()
    musrec("scan", "--forget-missing")


def check_recommendations(musrec, song):
    other = Path("music/Beat A/beat0.flac")
    for words in [
        ("similar", song, "--save", "Evening"),
        ("similar", song, "--method", "dynamic-hybrid"),
        ("radio", song),
        ("journey", song, other),
        ("mix", "calm ambient"),
    ]:
        assert musrec.lines(*words)[0]["results"], words
    assert len(musrec.lines("map")) == 20
    assert musrec.lines("blind-test", typed="3\nn\n" * 5)[0]["ratings"]


def check_files(musrec, song):
    Path("tags.csv").write_text("artist;title;tag;weight\nCalm A;;rêverie;100\n", "cp1252")
    musrec("import-tags", "tags.csv")
    musrec("export-tags", "exported.csv")
    assert "rêverie" in Path("exported.csv").read_text("utf-8")
    musrec("smart-playlist", "Calm", "artist:calm")
    Path("phone").mkdir()
    musrec("export-playlist", "Calm", "phone/calm.m3u8", "--copy", "--convert", "opus")
    assert len(list(Path("phone").rglob("*.opus"))) == 6
    musrec("export-playlist", "Evening", "again.m3u8")
    musrec("import-playlist", "again.m3u8")
    assert musrec.lines("list", "--playlist", "again")
    write_itunes(Path("iTunes.xml"), [Row("/old/1.mp3", "Calm B", "calm song 2", plays=9)])
    assert musrec.lines("import-history", "iTunes.xml")[0]["path"]
    assert musrec.lines("for-you")


def check_server(musrec, song):
    def ask(call, **parameters):
        query = urlencode({"apiKey": login["api_key"], "f": "json", "c": "smoke", **parameters})
        with urlopen(f"http://127.0.0.1:{port}/rest/{call}?{query}", timeout=60) as reply:
            return reply.read()

    def songs():
        assert server.poll() is None, f"the server ended with {server.returncode}"
        with suppress(URLError):  # it is not listening yet
            found = json.loads(ask("search3", query="Corrected"))
            return found["subsonic-response"]["searchResult3"]["song"]

    (login,) = musrec.lines("pair", "phone")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    musrec.commands.add("serve")
    with started(musrec.path, "serve", "--host", "127.0.0.1", "--port", str(port)) as server:
        wait_until(songs)
        song_id = songs()[0]["id"]
        assert ask("download", id=song_id) == song.read_bytes()
        assert ask("stream", id=song_id, format="opus").startswith(b"OggS")
        assert b'"title"' in ask("getSimilarSongs", id=song_id)
    musrec("pair", "phone", "--revoke")


def sign_in():
    """Not through `scrobble`, which reads secrets from the terminal itself."""
    save_credentials(LASTFM, Credentials(KEY, SECRET, SESSION, "listener"))
    save_credentials(LISTENBRAINZ, Credentials("", "", TOKEN, "listener", "me@example.org"))
    with closing(Library.open()) as library:
        library.set_setting(SCROBBLING, dict.fromkeys([LASTFM, LISTENBRAINZ], "listener"))


def check_fetching(musrec, song, service):
    service.lastfm.tags["artist", "Calm A", ""] = {"drone": 100}
    service.listenbrainz.add("Calm A", "Corrected", tags={"minimalism": 9})
    musrec("fetch-tags", "--service", "last.fm", "--service", "listenbrainz", "--yes")
    assert {("last.fm", "drone"), ("listenbrainz", "minimalism")} <= musrec.tags(song)


def check_window(musrec, window_program):
    """It plays the file that it was started with, and then one from a second launch."""

    def has_played(title):
        assert window.poll() is None, f"the window ended with {window.returncode}"
        return musrec.lines("list", f"title:{title}")[0]["plays"] > 0

    with started(window_program, "music/short.ogg") as window:
        wait_until(lambda: has_played("Short"))
        subprocess.run([window_program, "music/Группа.mp3"], check=True, timeout=PATIENCE_SECONDS)
        wait_until(lambda: has_played("Long"))
        ask_to_close(window)
        assert window.wait(PATIENCE_SECONDS) == 0
    log = platformdirs.user_log_path("musrec") / "musrec.log"
    assert not log.exists(), log.read_text("utf-8")


def smoke_test(program, window_program=None):
    """`window_program` is the one without a console, on Windows."""
    musrec, authority = Musrec(os.path.abspath(program)), trustme.CA()
    with TemporaryDirectory(prefix="musrec-é ") as home, StandIn(authority) as service:
        environment = isolated_environment(home, authority, service.netloc) | {"PYTHONPATH": ""}
        if sys.platform == "linux":  # which may have no display
            environment["QT_QPA_PLATFORM"] = "offscreen"
        with patch.dict(os.environ, environment), chdir(home):
            _use(musrec, window_program or musrec.path, service)
    print(f"{program} passed, with {len(musrec.commands)} commands and options")


def _use(musrec, window_program, service):
    music = write_collection(Path("music"))
    song = music / "Calm A/calm0.flac"
    write_audio(music / "short.ogg", sound("beat", 7), title="Short", artist="Band")
    write_audio(
        music / "Группа.mp3", sound("harsh", 7, SCROBBLED_SECONDS), title="Long", artist="Кино"
    )
    assert PROJECT["version"] in musrec("--version")
    check_library(musrec, song)
    check_recommendations(musrec, song)
    check_files(musrec, song)
    check_server(musrec, song)
    sign_in()
    check_fetching(musrec, song, service)
    check_window(musrec, window_program)
    musrec("scrobble")
    assert [play["track"] for play in service.lastfm.scrobbles] == ["Long"]
    assert service.listenbrainz.listens
    musrec("restore", "--yes")
    assert len(musrec.lines("list")) == 20
    commands = re.findall(r"^  ([a-z-]+)  ", musrec("--help").partition("Commands:")[2], re.M)
    assert commands and not (untried := set(commands) - musrec.commands), f"untried: {untried}"


if __name__ == "__main__":
    smoke_test(sys.argv[1])
