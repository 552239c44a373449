"""Two client libraries against `musrec serve` itself."""

import json
import re
import signal
import subprocess
import sys

import libopensonic
import libsonic
import pytest

from musrec_desktop.library.roots import add_root
from tests.audio_files import sound, write_audio
from tests.factories import by_title
from tests.server.app import until
from tests.systems import IS_WINDOWS, IS_WINE


def test_pairing_serving_and_two_clients(library, tmp_path):
    command = [sys.executable, "-m", "musrec_desktop", "--library", str(library.path)]

    def run(*words):
        return subprocess.run([*command, *words], capture_output=True, encoding="utf-8")

    (tmp_path / "new").mkdir()
    add_root(library, tmp_path / "new")
    login = json.loads(run("pair", "Phone", "--json").stdout)
    serve = ["serve", "--host", "127.0.0.1", "--port"]
    with subprocess.Popen([*command, *serve, "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.match(r"Serving at http://127.0.0.1:(\d+)", server.stderr.readline())[1])
            old = libsonic.Connection("http://127.0.0.1", login["user"], login["password"], port)
            browse_with_py_sonic(old, library)
            new = libopensonic.Connection("http://127.0.0.1", api_key=login["api_key"], port=port)
            try:
                browse_with_py_opensonic(new, library)
            finally:
                new.cleanup()

            write_audio(tmp_path / "new/song.flac", sound("calm", 9), title="Arrival")
            until(lambda: "replayGain" in str(old.search3("arrival")))  # so it has been analysed
            assert run("smart-playlist", "Nineties", "year:90s").returncode == 0
            until(lambda: "Nineties" in str(old.getPlaylists()))
            assert f"Port {port} is in use" in run(*serve, str(port)).stderr
            assert run("pair", "phone", "--revoke").returncode == 0
            with pytest.raises(libsonic.errors.CredentialError):
                old.getLicense()
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0 or IS_WINDOWS  # where the signal kills it
        assert server.stderr.read() == "" or IS_WINE  # where ONNX Runtime misses a graphics card


def browse_with_py_sonic(client, library):
    artist = client.getArtists()["artists"]["index"][0]["artist"][0]
    (album,) = client.getArtist(artist["id"])["artist"]["album"]
    song = client.getAlbum(album["id"])["album"]["song"][0]
    with open(by_title(library)["beat song 0"].path, "rb") as file:
        assert client.stream(song["id"]).read() == file.read()
    assert client.getSimilarSongs2(song["id"], 2)["similarSongs2"]["song"][0]["genre"]
    client.scrobble(song["id"], listenTime=1_700_000_000)
    assert client.startScan()["scanStatus"]["count"] == 18
    client.star([song["id"]])
    client.createPlaylist(name="Mine", songIds=[song["id"]])
    assert client.getPlaylists()["playlists"]["playlist"][0]["name"] == "Mine"
    assert by_title(library)["beat song 0"].last_played == 1_700_000_000


def browse_with_py_opensonic(client, library):
    everything = client.search3("", song_count=500)
    assert {song.title for song in everything.song} == set(by_title(library))
    (loved,) = client.get_starred2().song
    assert (loved.title, loved.play_count) == ("beat song 0", 1)
    assert client.get_album(loved.album_id).song[0].replay_gain.track_gain == round(
        by_title(library)[loved.title].gain, 2
    )
    assert len(client.get_artist(loved.artist_id).album) == 1
    assert len(client.get_album_list2("newest", size=500)) == 9
    assert "Techno" in [genre.value for genre in client.get_genres()]
    assert client.get_playlist(client.get_playlists()[0].id).entry[0].id == loved.id
    assert len(client.get_sonic_similar_tracks(loved.id, 3)) == 3
    assert len(client.find_sonic_path(loved.id, everything.song[-1].id, 4)) == 4
    client.save_play_queue([loved.id], loved.id, 5)
    assert client.get_play_queue().current == loved.id
    client.set_rating(loved.id, 5)
    assert client.get_song(loved.id).user_rating == 5
    assert client.get_user("phone").jukebox_role
