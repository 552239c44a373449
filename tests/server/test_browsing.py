import gzip
import shutil
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.server.protocol import rendered
from tests.audio_files import sound, write_audio
from tests.factories import add_track, by_title
from tests.server.app import titles
from tests.server.conftest import ODD_TITLE


def names(entries):
    return [entry["name"] for entry in entries]


def artists(app):
    return [artist for letter in app("getArtists")["index"] for artist in letter["artist"]]


def test_every_song_is_reached_through_an_artist_and_an_album_by_tags_and_by_folders(reader):
    by_tags = {
        song["id"]
        for artist in artists(reader)
        for album in reader("getArtist", id=artist["id"])["album"]
        for song in reader("getAlbum", id=album["id"])["song"]
    }
    by_folders = {
        song["id"]
        for letter in reader("getIndexes")["index"]
        for artist in letter["artist"]
        for album in reader("getMusicDirectory", id=artist["id"])["child"]
        for song in reader("getMusicDirectory", id=album["id"])["child"]
    }
    assert by_tags == by_folders == {str(track.id) for track in by_title(reader.library).values()}


def test_an_empty_library_and_tracks_without_names_can_be_browsed(serve, empty_library):
    app = serve(empty_library)
    assert artists(app) == app("getGenres")["genre"] == app("getRandomSongs")["song"] == []
    assert app("getAlbumList2", type="highest")["album"] == app.search("a")["song"] == []
    assert all(playlist["songCount"] == 0 for playlist in app("getPlaylists")["playlist"])
    add_track(empty_library, "Nameless")
    add_track(empty_library, "Duet", "Zoe", album="Two", album_artist="Zoe; Al")
    app.refresh()
    assert names(artists(app)) == ["Al", "Unknown Artist", "Zoe"]
    nameless, duet = app.search()["song"]
    assert (nameless["artist"], nameless["album"]) == ("Unknown Artist", "Unknown Album")
    assert names(duet["albumArtists"]) == ["Zoe", "Al"]
    assert names(app("getArtist", id=artists(app)[0]["id"])["album"]) == ["Two"]


def test_a_song_names_its_artists_and_album_and_never_its_real_path(reader):
    song, ids = reader("getSong", id=reader.ids()[ODD_TITLE]), reader.ids("artist")
    assert (song["artist"], song["artistId"]) == ("Zed feat. Owls", ids["Zed"])
    assert names(song["artists"]) == ["Zed", "Owls"]
    assert song["albumArtists"] == [{"id": ids["Various Artists"], "name": "Various Artists"}]
    assert (song["suffix"], song["contentType"], song["duration"]) == ("mp3", "audio/mpeg", 4)
    assert song["size"] == (reader.folder / "odds/b.mp3").stat().st_size
    assert song["bitRate"] == pytest.approx(128, abs=8)
    assert song["path"].split("/")[:2] == ["Various Artists", "Odds"]
    assert song["path"].count("/") == 2
    assert names(reader("getArtist", id=ids["Owls"])["album"]) == ["Tide", "Odds"]


def test_replaygain_comes_from_the_measured_loudness(reader):
    tracks = by_title(reader.library)
    songs = reader("getAlbum", id=reader.ids("album")["Tide"])["song"]
    own = [song["replayGain"]["trackGain"] for song in songs]
    assert own == pytest.approx([-18 - tracks[title].loudness for title in titles(songs)], abs=0.01)
    (shared,) = {song["replayGain"]["albumGain"] for song in songs}
    assert min(own) < shared < max(own)


def test_a_song_without_a_genre_gets_one_from_its_tags(reader):
    songs = {song["title"]: song for song in reader.search()["song"]}
    assert names(songs["harsh song 0"]["genres"]) == ["Metal", "Punk"]
    assert not by_title(reader.library)["calm song 5"].genre
    genre = songs["calm song 5"]["genre"]
    having = reader("getSongsByGenre", genre=genre.upper(), count=500)["song"]
    albums = reader("getAlbumList2", type="byGenre", genre=genre, size=500)["album"]
    assert "calm song 5" in titles(having)
    assert "Calm C album" in names(albums)
    counts = {"value": genre, "songCount": len(having), "albumCount": len(albums)}
    assert counts in reader("getGenres")["genre"]


def test_lists_of_albums(reader):
    def listed(kind, **parameters):
        return reader("getAlbumList2", type=kind, **{"size": 500} | parameters)["album"]

    everything = names(listed("alphabeticalByName"))
    assert everything == sorted(everything, key=str.lower)
    assert len(everything) == 12
    assert names(listed("alphabeticalByName", offset=3, size=2)) == everything[3:5]
    for kind in ("random", "newest", "alphabeticalByArtist"):
        assert sorted(names(listed(kind))) == sorted(everything)
    years = [album["year"] for album in listed("byYear", fromYear=2005, toYear=1996)]
    assert years == [2005, 2005, 2005, 1998]
    assert listed("frequent") == listed("recent") == listed("starred") == listed("highest") == []
    assert all(album["isDir"] for album in reader("getAlbumList", type="random")["album"])
    chosen = reader("getRandomSongs", size=50, genre="Techno", fromYear=1991, toYear=2000)["song"]
    assert sorted(titles(chosen)) == ["beat song 1", "beat song 2"]


@pytest.mark.parametrize("query", ["", '""'])
def test_an_empty_search_syncs_everything_in_pages(reader, query):
    pages = [reader.search(query, songCount=7, songOffset=7 * at)["song"] for at in range(5)]
    assert list(map(len, pages)) == [7, 7, 7, 3, 0]
    assert {song["title"] for page in pages for song in page} == set(by_title(reader.library))


def test_searching(reader):
    found = reader.search("CÁLM b*")
    assert (names(found["artist"]), names(found["album"])[1]) == (["Calm B"], "Calm B album")
    assert titles(reader.search("year:1998 noon")["song"]) == ["Noon"]
    assert titles(reader.search("o")["song"])[-1] != "Old"  # a match in the title comes first
    assert reader.search("year:soon") == {"artist": [], "album": [], "song": []}
    assert titles(reader("search2", query="音")["song"]) == [ODD_TITLE]
    assert "2,000" in reader.reply("search3", query="a" * 3000)["error"]["message"]


def test_xml_is_the_default_and_says_what_json_says(reader):
    album_id = reader.ids("album")["Odds"]
    (album,) = root = reader.xml("getAlbum.view", id=album_id)
    assert (root.tag, root.get("status")) == (
        "{http://subsonic.org/restapi}subsonic-response",
        "ok",
    )
    for element, song in zip(
        album.findall("{*}song"), reader("getAlbum", id=album_id)["song"], strict=True
    ):
        assert [element.get(key) for key in ("title", "size", "isDir")] == [
            song["title"],
            str(song["size"]),
            "false",
        ]
        assert [one.attrib for one in element.findall("{*}artists")] == song["artists"]
    assert "Techno" in [genre.text for genre in reader.xml("getGenres")[0]]
    assert reader.xml("getOpenSubsonicExtensions")[0].find("{*}versions").text == "1"
    assert reader.xml("getSong", id="0")[0].get("code") == "70"


@given(st.text())
def test_any_name_stays_text_in_xml(name):
    (song,) = ElementTree.fromstring(
        rendered({"song": {"title": name, "value": name}}, as_json=False)[0]
    )
    allowed = "".join(
        letter
        if letter in "\t\n\r" or (letter >= " " and letter not in "\ufffe\uffff")
        else "\ufffd"
        for letter in name
    )
    assert (song.attrib, song.text or "", len(song)) == ({"title": allowed}, allowed, 0)


def test_a_long_reply_is_compressed_on_request(reader):
    packed = reader.get("search3", headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.body) == reader.get("search3").body


def test_ids_survive_a_move_and_a_kept_id_leads_to_the_stand_in(
    serve, empty_library, scan, tmp_path
):
    music = tmp_path / "music"
    for folder, number in (("a", 1), ("a", 2), ("b", 3)):
        fields = {"title": f"Song {number}", "artist": "Band", "album": folder, "track": number}
        write_audio(music / folder / f"{number}.flac", sound("calm", number), **fields)
    scan(empty_library, music)
    app = serve(empty_library)

    def rescan():
        scan(empty_library)
        app.refresh()

    before = [app.ids(kind) for kind in ("artist", "album", "song")]
    (music / "a").rename(music / "moved")
    rescan()
    assert [app.ids(kind) for kind in ("artist", "album", "song")] == before

    kept = before[2]["Song 1"]
    app("scrobble", id=kept, time=1_700_000_000_000)
    app("savePlayQueue", id=[before[2]["Song 2"], kept], current=kept, position=900)
    app("createBookmark", id=kept, position=5)
    copy = shutil.copy(music / "moved/1.flac", music / "moved/copy.flac")
    rescan()
    (music / "moved/1.flac").unlink()
    rescan()
    stand_in = app("getSong", id=kept)["id"]
    assert stand_in != kept
    assert app.ids("album") == before[1]
    assert app.get("stream", id=kept).body == copy.read_bytes()
    app("scrobble", id=kept, time=1_700_000_000_000)
    app("star", id=kept)
    (loved,) = app("getStarred2")["song"]
    assert (loved["id"], loved["playCount"]) == (stand_in, 1)
    assert [app("getPlayQueue")[key] for key in ("current", "position")] == [stand_in, 900]
    assert app("getBookmarks")["bookmark"][0]["entry"]["id"] == stand_in
    app("deleteBookmark", id=stand_in)
    assert app("getBookmarks")["bookmark"] == []

    playlist = app("createPlaylist", name="P", songId=[before[2]["Song 3"], kept, kept])
    assert [song["id"] for song in playlist["entry"][1:]] == [stand_in] * 2
    (music / "b/3.flac").rename(tmp_path / "3.flac")
    rescan()
    app("updatePlaylist", playlistId=playlist["id"], songIndexToRemove=0)  # of those that it sees
    (tmp_path / "3.flac").rename(music / "b/3.flac")
    rescan()
    assert titles(app("getPlaylist", id=playlist["id"])["entry"]) == ["Song 3", "Song 1"]
