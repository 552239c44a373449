from itertools import pairwise

from musrec_desktop.history.listening import set_opinions
from musrec_desktop.library.fields import Opinion
from musrec_desktop.playlists.smart import SmartPlaylist, store_smart_playlist
from tests.factories import by_title
from tests.server.app import titles


def test_similar_songs_sound_alike_and_obey_the_mix_rules(reader):
    seed = reader.ids()["harsh song 0"]
    for endpoint in ("getSimilarSongs", "getSimilarSongs2"):
        songs = reader(endpoint, id=seed, count=8)["song"]
        assert len(songs) == 8
        assert seed not in [song["id"] for song in songs]
        assert all(title.startswith(("harsh", "Long", "Noon")) for title in titles(songs[:3]))
        assert all(one["artistId"] != other["artistId"] for one, other in pairwise(songs))
    for owner in (reader.ids("artist")["Beat A"], reader.ids("album")["Beat A album"]):
        (song,) = reader("getSimilarSongs2", id=owner, count=1)["song"]
        assert song["artist"] in ("Beat B", "Beat C")


def test_similar_artists(reader):
    for endpoint in ("getArtistInfo", "getArtistInfo2"):
        similar = reader(endpoint, id=reader.ids("artist")["Calm A"], count=2)["similarArtist"]
        assert {artist["name"] for artist in similar} == {"Calm B", "Calm C"}


def test_sonic_similarity(reader):
    start, end = reader.ids()["calm song 0"], reader.ids()["beat song 0"]
    matches = reader("getSonicSimilarTracks", id=start, count=15)
    assert matches[0]["entry"]["title"].startswith("calm")
    assert 1 > matches[0]["similarity"] > matches[-1]["similarity"] >= 0
    path = reader("findSonicPath", startSongId=start, endSongId=end, count=5)
    ids = [match["entry"]["id"] for match in path]
    assert (ids[0], ids[-1], len(set(ids))) == (start, end, 5)
    assert path[0]["similarity"] == 1 > path[1]["similarity"] > path[-1]["similarity"]


def test_a_search_can_describe_a_mix(app):
    mix = titles(app.search("Mix techno, 3 songs")["song"])
    assert len(mix) == 3
    assert all(title.startswith("beat") for title in mix)
    assert titles(app.search("mix techno, 3 songs", songOffset=1)["song"]) == mix[1:]
    assert app.search("mix zzzz")["song"] == []


def test_top_songs_and_read_only_playlists_follow_the_history(serve, library):
    store_smart_playlist(library, SmartPlaylist(name="Loved", query="loved:yes"))
    store_smart_playlist(library, SmartPlaylist(name="Broken", query="year:soon"))
    set_opinions(library, {by_title(library)["calm song 2"].id: Opinion.BANNED})
    app = serve(library)
    assert not any(one["name"].startswith("For you") for one in app("getPlaylists")["playlist"])
    assert titles(app("getTopSongs", artist="calm b")["song"]) == ["calm song 3"]
    assert app("getTopSongs", artist="Nobody")["song"] == []
    for title in ("calm song 0", "calm song 1"):
        app("unstar", id=list(app.ids().values()))
        app("star", id=app.ids()[title])
        top = titles(app("getTopSongs", id=app.ids("artist")["Calm A"])["song"])
        assert (top[0], len(top)) == (title, 2)

    playlists = {one["name"]: one for one in app("getPlaylists")["playlist"]}
    songs = {
        name: titles(app("getPlaylist", id=one["id"])["entry"]) for name, one in playlists.items()
    }
    assert all(
        one["readonly"] and one["songCount"] == len(songs[name]) for name, one in playlists.items()
    )
    assert (songs["Loved"], songs["Broken"]) == (["calm song 1"], [])
    assert songs["Mood: Calm"][0].startswith("calm")
    assert next(own for name, own in songs.items() if name.startswith("For you"))[0].startswith(
        "calm"
    )
    assert not any("calm song 2" in own for name, own in songs.items() if ": " in name)  # banned
    for name in ("Loved", "Mood: Calm"):
        assert app.error("deletePlaylist", id=playlists[name]["id"]) == 50
        assert app.error("updatePlaylist", playlistId=playlists[name]["id"], name="Mine") == 50
