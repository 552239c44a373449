import time

from musrec_desktop.library.history import Listen, record_listen
from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.online.services import LASTFM
from tests.factories import add_track
from tests.stand_in import KEY, TOKEN


def test_both_services_fetch_until_each_is_stopped(musrec, library, service, monkeypatch):
    monkeypatch.setenv("LASTFM_API_KEY", KEY)
    service.lastfm.tags["artist", "Calm C", ""] = {"drone": 100}
    service.faults.append((403, ""))
    both = "--service", "last.fm", "--service", "ListenBrainz"
    save_credentials(LASTFM, Credentials(KEY))
    code, _, err = musrec("fetch-tags", *both, typed="y\n")
    assert (code, "no contact address" in err, "11% from Last.fm" in err) == (1, True, True)
    assert musrec("fetch-tags", "--contact", "me@example.org").code == 0
    assert "me@example.org" in service.asked("/acr-lookup/json")[-1]["User-Agent"]
    musrec("fetch-tags", "--stop", "--service", "last.fm")
    assert list(library.setting("fetching")) == ["listenbrainz"]
    musrec("fetch-tags", "--stop")
    assert "Nothing was sent" in musrec("fetch-tags", typed="n\n").err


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
