import time

from musrec_desktop.history.listening import recent_listens
from musrec_desktop.library.corrections import correct
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.playlists.stored import all_playlists
from musrec_desktop.tags.sources import LASTFM
from tests.factories import by_title
from tests.online.test_scrobbling import signed_in
from tests.server.app import titles, until


def test_plays_stars_and_ratings_are_history_like_any_other(app):
    ids, album = app.ids(), app.ids("album")["Beat A album"]
    first, second = ids["calm song 0"], ids["beat song 1"]
    for _ in range(2):  # the app never heard that the first arrived
        app("scrobble", id=[first, "999", second], time=[1_700_000_000_000, 1, 1_700_000_100_000])
    app("scrobble", id=second, time=1_700_000_104_000)
    app("scrobble", id=first, submission="false")
    listens = [(str(one.track_id), one.started_at) for one in recent_listens(app.library, 9)]
    assert listens == [(second, 1_700_000_104), (second, 1_700_000_100), (first, 1_700_000_000)]
    (playing,) = app("getNowPlaying")["entry"]
    assert (playing["id"], playing["username"]) == (first, "anns-phone")
    for kind in ("frequent", "recent"):
        albums = app("getAlbumList2", type=kind)["album"]
        assert [(one["playCount"], one["played"][11:]) for one in albums] == [
            (2, "22:15:04Z"),
            (1, "22:13:20Z"),
        ]

    app("star", id=first, albumId=album, artistId=app.ids("artist")["Calm C"])
    app("setRating", id=first, rating=4)
    app("setRating", id=album, rating=5)
    shown = app.session.store.snapshot.catalogue.get(int(first))
    assert (shown.opinion, shown.rating) == (Opinion.LOVED, 4)
    for endpoint in ("getStarred", "getStarred2"):
        starred = {
            kind: [one["name" if kind != "song" else "title"] for one in found]
            for kind, found in app(endpoint).items()
        }
        assert starred == {"artist": ["Calm C"], "album": ["Beat A album"], "song": ["calm song 0"]}
    best = app("getAlbumList2", type="highest")["album"]
    assert [(one["name"], one.get("userRating")) for one in best] == [
        ("Beat A album", 5),
        ("Calm A album", None),
    ]
    assert (
        by_title(app.library)["beat song 1"].opinion == Opinion.NONE
    )  # its album's star is no love
    app("unstar", id=[first, album])
    app("setRating", id=first, rating=0)
    assert not {"starred", "userRating"} & app("getSong", id=first).keys()
    assert app("getAlbumList2", type="starred")["album"] == []
    assert (app.error("setRating", id=first, rating=6), app.error("star", id="999")) == (0, 70)
    assert (app.error("scrobble", id="999"), app.error("scrobble"), app.error("star")) == (
        70,
        10,
        10,
    )


def test_a_play_and_a_love_are_sent_on_once(serve, library, service):
    library.rows("UPDATE tracks SET duration = 200")
    signed_in(library, LASTFM)
    app = serve(library)
    first, second = (app.ids()[f"calm song {number}"] for number in (0, 1))
    for _ in range(2):
        app("scrobble", id=first)
        app("star", id=first)
    app("scrobble", id=second, time=1000 * int(time.time()))
    until(lambda: not library.value("SELECT count(*) FROM outbox"))
    assert [play["track"] for play in service.lastfm.scrobbles] == ["calm song 0", "calm song 1"]
    assert service.lastfm.loved == {("Calm A", "calm song 0")}


def test_editing_playlists(app):
    a, b, c = (app.ids()[f"calm song {number}"] for number in range(3))

    def stored():
        (playlist,) = all_playlists(app.library)
        assert app.session.store.snapshot.playlists == [playlist]
        return playlist.name, list(map(str, playlist.track_ids))

    made = app("createPlaylist", name="Road\r\n<trip>", songId=[a, b, a, "9" * 15])
    assert (made["songCount"], made["duration"], made["readonly"]) == (3, 12, False)
    assert stored() == ("Road <trip>", [a, b, a])
    app(
        "updatePlaylist",
        playlistId=made["id"],
        name="Trip",
        songIndexToRemove=[2, 1],
        songIdToAdd=c,
    )
    assert stored() == ("Trip", [a, c])
    assert app("getPlaylists")["playlist"][0]["changed"] > made["changed"]
    assert app.error("updatePlaylist", playlistId=made["id"], name="X", songIndexToRemove=-1) == 70
    app("createPlaylist", playlistId=made["id"], songId=[c, b, a])
    assert stored() == ("Trip", [c, b, a])
    app("deletePlaylist", id=made["id"])
    assert (all_playlists(app.library), app.error("getPlaylist", id=made["id"])) == ([], 70)


def test_the_play_queue_passes_between_apps(app):
    a, b = app.ids()["calm song 0"], app.ids()["calm song 1"]
    assert app("getPlayQueue")["entry"] == []
    app("savePlayQueueByIndex", id=[a, "999", b, a], currentIndex=3, position=1500, c="Tempus")
    queue = app("getPlayQueueByIndex")
    assert [song["id"] for song in queue["entry"]] == [a, b, a]
    assert (queue["currentIndex"], queue["position"], queue["changedBy"]) == (2, 1500, "Tempus")
    assert app.error("savePlayQueueByIndex", id=[a], currentIndex=1) == 10
    app("savePlayQueue")
    assert app("getPlayQueue")["entry"] == []


def test_the_jukebox_controls_the_desktops_player(app):
    a, b, c = (app.ids()[f"calm song {number}"] for number in range(3))
    player = app.session.player
    player.queue.repeat = "one"  # so that a slow test does not find it on the next song

    def control(action, **parameters):
        status = app("jukeboxControl", action=action, **parameters)
        return status["currentIndex"], status["playing"]

    assert control("status") == (-1, False)
    assert control("set", id=[a, b]) == (0, False)
    assert control("start") == (0, True)
    until(lambda: player.audio.is_playing)
    assert control("set", id=[b, a]) == control("add", id=c) == (1, True)
    assert control("stop") == (1, False)
    assert app("jukeboxControl", action="skip", index=0, offset=2)["position"] == 2
    assert (player.track.title, player.wants_to_play) == ("calm song 1", True)
    assert control("remove", index=0) == (0, True)
    assert titles(app("jukeboxControl", action="get")["entry"]) == ["calm song 0", "calm song 2"]
    assert app("jukeboxControl", action="setGain", gain=0.25)["gain"] == player.volume == 0.25
    assert control("shuffle") == (0, True)
    assert app.error("jukeboxControl", action="skip", index=2) == 70
    assert control("clear") == (-1, False)
    assert player.queue.ids == []


def test_the_stars_of_an_album_and_an_artist_outlast_renaming_them(app):
    app("star", albumId=app.ids("album")["Calm C album"], artistId=app.ids("artist")["Calm C"])
    ids = [track.id for track in all_tracks(app.library) if track.artist == "Calm C"]
    names = {"artist_lines": "New artist", "album_artist": "", "album": "New album"}
    correct(app.library, dict.fromkeys(ids, names))
    app.refresh()

    def starred():
        return [one["name"] for kind in ("artist", "album") for one in app("getStarred2")[kind]]

    assert starred() == ["New artist", "New album"]
    app("unstar", albumId=app.ids("album")["New album"])
    assert starred() == ["New artist"]


def test_a_server_that_played_nothing_leaves_the_windows_place_in_the_queue(serve, library):
    served, place = serve(library), {"position": 3, "milliseconds": 900, "volume": 0.5}
    library.set_setting("player", place)
    served.on_main_thread(served.session.player.save)
    served.session.store.writer.wait()
    assert library.setting("player") == place
