import json
import sqlite3
import time
from contextlib import closing

from lab.kills import copy_format_1
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from tests.factories import add_track
from tests.stand_in import KEY, SECRET, TOKEN
from tests.stand_in.lastfm import SESSION


def test_consent_from_the_release_covers_tags_and_its_scrobbling_only(musrec, service, tmp_path):
    old = copy_format_1(tmp_path / "old.db", tmp_path / "music")
    with closing(sqlite3.connect(old)) as db, db:
        given = {"tag service": "last.fm", "lastfm user": "listener"}
        db.executemany(
            "REPLACE INTO settings VALUES (?, ?)",
            zip(given, map(json.dumps, given.values()), strict=True),
        )
    save_credentials(LASTFM, Credentials(KEY, SECRET, SESSION, "listener"))
    code, _, err = musrec("fetch-tags", at=old)
    assert (code, "agreed to tags only" in err) == (0, True)
    assert musrec("scrobble", at=old).code == 0
    methods = {request["method"].split(".")[1] for request in service.requests}
    assert methods == {"getTopTags", "love", "getTopTracks", "getLovedTracks"}  # a love waited
    musrec("fetch-tags", "--yes", at=old)
    assert service.asked("artist.getSimilar")


def test_both_services_fetch_until_each_is_stopped(
    musrec, library, service, no_contact, monkeypatch
):
    monkeypatch.setenv("LASTFM_API_KEY", KEY)
    service.lastfm.tags["artist", "Calm C", ""] = {"drone": 100}
    both = "--service", "last.fm", "--service", "ListenBrainz"
    save_credentials(LASTFM, Credentials(KEY))
    code, _, err = musrec("fetch-tags", *both, typed="y\n")
    assert (code, "add --contact" in err, "11% from Last.fm" in err) == (1, True, True)
    assert not any("User-Agent" in request for request in service.requests)  # ListenBrainz's
    assert musrec("fetch-tags", "--contact", "me@example.org").code == 0
    assert "me@example.org" in service.asked("/acr-lookup/json")[-1]["User-Agent"]
    musrec("fetch-tags", "--stop", "--service", "last.fm")
    assert list(library.setting("fetching")) == ["listenbrainz"]
    musrec("fetch-tags", "--stop")
    assert "Nothing was sent" in musrec("fetch-tags", typed="n\n").err


def test_listenbrainz_hears_nothing_until_a_contact_is_given(musrec, service, no_contact):
    for typed in ("y\n", "nobody\n"):
        assert musrec("fetch-tags", typed=typed).code == 1
    assert musrec("scrobble", "--service", "listenbrainz", "--yes").code == 1
    assert service.connections == 0
    code, _, err = musrec("fetch-tags", typed="me@example.org\n")
    assert (code, "sent with each request" in err) == (0, True)
    assert {request["User-Agent"][-18:] for request in service.requests} == {"( me@example.org )"}


def test_plays_of_an_earlier_sign_in_wait_for_a_contact(musrec, library, service):
    save_credentials(LISTENBRAINZ, Credentials(session_key=TOKEN, username="listener"))
    library.set_setting("scrobbling", {LISTENBRAINZ: "listener"})
    track = add_track(library, "Song", "Band", duration=200)
    record_listen(library, Listen(track.id, int(time.time()), played=True))
    assert ("add --contact" in musrec("scrobble").err, service.connections) == (True, 0)
    assert "Sent 1 plays" in musrec("scrobble", "--contact", "me@example.org").err


def test_scrobbling_to_listenbrainz_tells_what_was_not_taken(musrec, library, service, monkeypatch):
    monkeypatch.setattr("click.termui.hidden_prompt_func", lambda _: f" {TOKEN} ")
    assert musrec("scrobble", "--service", "listenbrainz", typed="n\n").code == 1
    assert service.connections == 0
    assert musrec("scrobble", "--service", "listenbrainz", "--yes").code == 0
    track = add_track(library, "Song", "Band", duration=200)
    for ahead in (0, 86_400):
        record_listen(library, Listen(track.id, int(time.time()) + ahead, played=True))
    err = musrec("scrobble").err
    assert "Sent 1 plays and loves to ListenBrainz" in err
    assert "did not take the play of Band - Song" in err
    musrec("scrobble", "--sign-out")
    assert library.setting("scrobbling") == {}
