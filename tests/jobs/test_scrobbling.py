import time

import pytest

from musrec_desktop.jobs import scrobbling
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.history import Listen, record_listen, set_opinions
from musrec_desktop.library.outbox import waiting
from musrec_desktop.online.credentials import Credentials, load_credentials
from musrec_desktop.online.host import RefusedError, UnavailableError
from musrec_desktop.online.lastfm import LastFm
from musrec_desktop.service.answers import recommender_for
from musrec_desktop.service.for_you import FORGOTTEN, for_you
from tests.factories import add_track
from tests.stand_in import KEY, SECRET

NOW = int(time.time())


def signed_in(library):
    client = LastFm(Credentials(KEY, SECRET))
    scrobbling.sign_in(library, client.finish_sign_in(client.start_sign_in()))
    return LastFm(load_credentials())


def test_only_what_the_rules_allow_is_sent_and_only_after_signing_in(empty_library, service):
    song = add_track(empty_library, "Song", "Band", duration=200)
    jingle = add_track(empty_library, "Jingle", "Band", duration=30)
    record_listen(empty_library, Listen(song.id, NOW - 9, played=True))
    client = signed_in(empty_library)
    for listen in [
        Listen(song.id, NOW, played=True, chosen=False),
        Listen(song.id, NOW - 1, played=False),
        Listen(song.id, NOW - 15 * 86_400, played=True),
        Listen(jingle.id, NOW - 2, played=True),
    ]:
        record_listen(empty_library, listen)
    set_opinions(empty_library, {song.id: Opinion.LOVED, jingle.id: Opinion.LOVED})
    set_opinions(empty_library, {jingle.id: Opinion.NONE})
    scrobbling.send_outbox(empty_library, client)
    assert service.scrobbles == [
        {"artist": "Band", "track": "Song", "timestamp": str(NOW), "chosenByUser": "0"}
    ]
    assert (service.loved, waiting(empty_library)) == ({("Band", "Song")}, [])


@pytest.mark.parametrize("fault", ["cut", "cut after", (503, "")])
def test_no_play_is_lost_or_repeated(empty_library, service, fault):
    song, client = add_track(empty_library, "Song", "Band", duration=200), signed_in(empty_library)
    times = range(NOW - 120 * 200, NOW, 200)
    for started_at in times:
        record_listen(empty_library, Listen(song.id, started_at, played=True))
    service.faults += [None, fault]
    with pytest.raises(UnavailableError):
        scrobbling.send_outbox(empty_library, client)
    scrobbling.send_outbox(empty_library, client)
    assert [int(play["timestamp"]) for play in service.scrobbles] == list(times)


def test_signing_in_waits_for_approval_and_signing_out_forgets(empty_library, service):
    service.approved = False
    with pytest.raises(RefusedError, match="not yet allowed"):
        signed_in(empty_library)
    service.approved = True
    signed_in(empty_library)
    scrobbling.sign_out(empty_library)
    record_listen(
        empty_library,
        Listen(add_track(empty_library, "Song", "Band", duration=99).id, NOW, played=True),
    )
    assert (load_credentials().session_key, waiting(empty_library)) == ("", [])


def test_the_users_top_and_loved_tracks_start_for_you(library, service):
    service.top_tracks = [("HARSH A", "Harsh Song 0 - Remastered", 30)]
    service.loved = {("Harsh B", "harsh song 2")}
    scrobbling.refresh_taste(library, signed_in(library))
    recommender = recommender_for(library)
    mixes = {
        mix.name: [entry.track.title for entry in mix.explained(recommender)]
        for mix in for_you(recommender, 2)
    }
    assert sorted(mixes.pop(FORGOTTEN)) == ["harsh song 0", "harsh song 2"]
    assert {title[:5] for titles in mixes.values() for title in titles} == {"harsh"}
