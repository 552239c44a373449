import hashlib
import http.client
import logging
import socket
import ssl
import stat
import sys
import time
from ipaddress import ip_network

import pytest

from musrec_desktop.errors import UserError
from musrec_desktop.online.credentials import credentials_path
from musrec_desktop.server import devices, listener, logins, options
from musrec_desktop.server.endpoints import ENDPOINTS
from musrec_desktop.server.listener import Listener
from tests.conftest import AUTHORITY
from tests.server.app import LOOPBACK, App, until
from tests.server.specification import SCHEMA, specified_endpoints
from tests.systems import IS_WINDOWS

needs_more_addresses = pytest.mark.skipif(
    sys.platform == "darwin", reason="macOS has only 127.0.0.1"
)
_PARAMETERS = [
    "id", "query", "type", "genre", "size", "count", "offset", "fromYear", "toYear", "artist",
    "title", "startSongId", "endSongId", "name", "playlistId", "songId", "songIdToAdd", "time",
    "songIndexToRemove", "rating", "position", "current", "currentIndex", "action", "index",
    "maxBitRate", "format", "timeOffset", "songCount", "songOffset", "albumOffset",
]  # fmt: skip


def is_closed(connection):
    try:
        return connection.recv(1) == b""
    except ConnectionError:
        return True


def test_every_endpoint_but_the_list_of_extensions_refuses_a_stranger(reader):
    strangers = [
        ({}, 10),
        ({"u": reader.device.user}, 10),
        ({"u": reader.device.user, "p": "guess"}, 40),
        ({"u": "other", "p": reader.device.secret}, 40),
        ({"u": reader.device.user, "t": hashlib.md5(b"salt").hexdigest(), "s": "salt"}, 40),
        ({"apiKey": "é"}, 44),
    ]
    for number, endpoint in enumerate([*ENDPOINTS, "createUser", "unheardOf"]):
        for login, code in (strangers[0], strangers[1 + number % 5]):
            assert reader.error(endpoint, login=login, id=1) == code, endpoint
    extensions = reader("getOpenSubsonicExtensions", login={})
    assert {"name": "sonicSimilarity", "versions": [1]} in extensions
    assert not reader.get("ping", login={}).getheader("Access-Control-Allow-Origin")


def test_every_way_of_logging_in(reader):
    user, secret = reader.device.user, reader.device.secret
    for login in (
        {"u": "Anns-Phone ", "p": secret},
        {"u": user, "p": f"enc:{secret.encode().hex().upper()}"},
        {"u": user, "t": hashlib.md5(f"{secret}sält".encode()).hexdigest(), "s": "sält"},
        {"apiKey": secret},
    ):
        assert reader("tokenInfo", login=login) == {"username": user}
    assert reader.error("ping", login={"apiKey": secret, "u": user}) == 43
    until(lambda: devices.device_named(reader.library, user).last_seen)


@needs_more_addresses
def test_wrong_logins_are_slowed_and_right_ones_are_not(reader, monkeypatch):
    monkeypatch.setattr(logins, "FIRST_DELAY_SECONDS", 0.25)
    wrong = logins.WrongLogins()
    assert [wrong.next_delay("a") for _ in range(7)] == [0.25, 0.5, 1, 2, 4, 8, 8]
    connection, started = reader.connect("127.0.0.3"), time.monotonic()
    connection.request("GET", reader.path("ping", {"apiKey": "guess"}))
    assert reader("getLicense") == {"valid": True}
    assert b'code="44"' in connection.getresponse().read()
    assert time.monotonic() - started >= 0.25


def test_a_secret_is_private_never_logged_and_stays_revoked_in_a_backup(app, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    device, library = app.device, app.library
    assert len(device.secret) >= 29
    mode = stat.S_IMODE(credentials_path(f"device-{device.key}").stat().st_mode)
    assert mode == 0o600 or IS_WINDOWS
    app("ping")
    with socket.create_connection(("127.0.0.1", app.port)) as connection:
        connection.sendall(f"GET {app.path('ping')} with spaces HTTP/1.1\r\n\r\n".encode())
        assert b" 400 " in connection.recv(100)
    library.back_up(backup := tmp_path / "backup.db")
    assert device.secret not in caplog.text + repr(device) + backup.read_text("latin-1")
    other = App(app.listener.addresses[0], devices.pair(library, "Tablet"))
    devices.revoke(library, "Ann's phone")
    credentials_path(f"device-{devices.pair(library, 'Damaged').key}").write_text("{")
    assert (app.error("ping"), other("ping")) == (40, None)
    assert [one.name for one in devices.all_devices(type(library).open(backup))] == []


def test_private_addresses():
    private = "127.0.0.1 10.1.2.3 172.31.0.1 192.168.1.9 100.101.1.1 ::1 fd7a::1 fe80::1%eth0"
    assert all(map(options.is_private, [*private.split(), "::ffff:192.168.1.9"]))
    public = "203.0.113.5 172.32.0.1 100.128.0.1 2001:db8::1 2001::1 ::ffff:203.0.113.5"
    assert not any(map(options.is_private, public.split()))


@needs_more_addresses
def test_other_addresses_are_answered_only_on_request(reader, monkeypatch):
    monkeypatch.setattr(options, "_PRIVATE_NETWORKS", [ip_network("127.0.0.1/32")])
    outsider = reader.connect("127.0.0.2")
    with pytest.raises(ConnectionError):
        outsider.request("GET", reader.path("ping"))
        outsider.getresponse()
    public = Listener(reader.session, LOOPBACK._replace(allow_public=True))
    outsider = App(public.addresses[0], reader.device).connect("127.0.0.2")
    outsider.request("GET", reader.path("ping"))
    assert b'status="ok"' in outsider.getresponse().read()
    public.close()


def test_tls(reader, tmp_path):
    pem = tmp_path / "server.pem"
    AUTHORITY.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    secure = Listener(reader.session, LOOPBACK._replace(certificate=str(pem)))
    assert secure.addresses[0].startswith("https://127.0.0.1:")
    port = App(secure.addresses[0], reader.device).port
    connection = http.client.HTTPSConnection(
        "127.0.0.1", port, context=ssl.create_default_context()
    )
    connection.request("GET", reader.path("download", id=reader.ids()["Old"]))
    assert connection.getresponse().read() == (reader.folder / "odds/a.wma").read_bytes()
    secure.close()
    pem.write_text("nonsense")
    with pytest.raises(UserError, match="not a PEM certificate"):
        Listener(reader.session, LOOPBACK._replace(certificate=str(pem)))


@needs_more_addresses
def test_limits_on_requests_and_connections(reader, monkeypatch):
    connection = reader.connect()
    connection.request("POST", "/rest/ping", headers={"Content-Length": str(10**9)})
    assert connection.getresponse().status == 413
    connection = reader.connect()
    connection.request("POST", "/rest/ping", iter([b"a" * listener.MAX_BODY_BYTES, b"a"]))
    assert connection.getresponse().status == 413
    assert reader.get("ping", id=["123456"] * 10_000).status == 200
    assert reader.get("ping", method="DELETE").status == 405

    def connect():
        return socket.create_connection(("127.0.0.1", reader.port), 20, ("127.0.0.4", 0))

    monkeypatch.setattr(listener, "MAX_CONNECTIONS_PER_ADDRESS", 5)
    held = [connect() for _ in range(6)]
    assert is_closed(held[-1])
    assert reader("ping") is None  # from another address
    for one in held:
        one.close()
    monkeypatch.setattr(listener, "REQUEST_SECONDS", 0.05)
    for beginning in (
        b"",
        b"GET /rest/pi",
        b"POST /rest/ping HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\nu",
    ):
        with socket.create_connection(("127.0.0.1", reader.port), 20) as slow:
            slow.sendall(beginning)
            assert is_closed(slow)


def test_a_path_names_nothing(reader):
    path = str(reader.folder / "odds/b.mp3")
    for endpoint in ("stream", "download", "getCoverArt", "getMusicDirectory", "getSong"):
        assert reader.error(endpoint, id=path) == reader.error(endpoint, id="../b.mp3") == 70
    assert reader.get(f"..{path}").status == 404


def test_odd_values_get_an_answer_or_a_clear_error_and_change_no_file(app, music):
    def files():
        return {path: path.stat().st_mtime_ns for path in music.rglob("*")}

    before = files()
    valid = {"id": 1, "type": "byYear", "action": "skip", "startSongId": 1, "endSongId": 2}
    for endpoint in ENDPOINTS:
        for value in ("0", "-1", "9" * 30, "nan", "\0'\"<%ff"):
            for fixed in ({}, valid):
                response = app.get(endpoint, **dict.fromkeys(_PARAMETERS, value) | fixed)
                assert response.status == 200, (endpoint, value, fixed)
    assert files() == before


@pytest.mark.skipif(not SCHEMA, reason="needs OPENSUBSONIC_SCHEMA")
def test_every_endpoint_is_specified_and_replies_as_the_schema_says(app):
    assert ENDPOINTS.keys() <= specified_endpoints().keys()
    song, other = app.ids()["calm song 0"], app.ids()["beat song 0"]
    album, artist = app.ids("album")["Calm A album"], app.ids("artist")["Calm A"]
    playlist = app("createPlaylist", name="P", songId=song)["id"]
    ids = {"getAlbum": album, "getArtist": artist, "getMusicDirectory": artist}
    ids |= {"getTopSongs": artist, "getPlaylist": playlist, "deletePlaylist": playlist}
    given = {"type": "newest", "genre": "Ambient", "action": "get", "rating": 3, "position": 1}
    given |= {"startSongId": song, "endSongId": other, "playlistId": playlist, "songId": song}
    for endpoint in ENDPOINTS.keys() - {"stream", "download", "getCoverArt", "deletePlaylist"}:
        app(endpoint, id=ids.get(endpoint, song), **given)
    app("deletePlaylist", id=playlist)
    for endpoint in specified_endpoints().keys() - {"getOpenSubsonicExtensions"}:
        assert app.error(endpoint, login={}) == 10
