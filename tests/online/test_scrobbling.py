import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.editing.file_writing import Batch
from musrec_desktop.history.listening import Listen, record_listen, set_opinions
from musrec_desktop.library.corrections import correct
from musrec_desktop.library.fields import Opinion
from musrec_desktop.mixes.for_you import FORGOTTEN, for_you
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.online import accounts, outbox
from musrec_desktop.online.client import RefusedError, UnavailableError
from musrec_desktop.online.credentials import credentials_path, load_credentials
from musrec_desktop.online.scrobbling import Scrobbler
from musrec_desktop.online.services import SERVICES
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from tests.audio_files import sound, write_audio
from tests.factories import add_track, by_title
from tests.stand_in import KEY, SECRET, TOKEN
from tests.systems import has_mode

NOW = int(time.time())
ENTERED = {LASTFM: {"api_key": KEY, "api_secret": SECRET}, LISTENBRAINZ: {"session_key": TOKEN}}


def signed_in(library, name=LASTFM):
    accounts.start_sign_in(library, SERVICES[name], ENTERED[name]).finish()
    return Scrobbler(library, SERVICES[name])


def play(library, title, artist="Band", at=NOW, **fields):
    track = add_track(library, title, artist, duration=200, **fields)
    record_listen(library, Listen(track.id, at, played=True))
    return track


def times_at(service, name):
    if name == LASTFM:
        return [int(play["timestamp"]) for play in service.lastfm.scrobbles]
    return [listen["listened_at"] for listen in service.listenbrainz.listens]


def status(library, name=LASTFM):
    return accounts.scrobbling_status(library, SERVICES[name])


def test_only_what_the_rules_allow_is_sent_and_only_after_signing_in(empty_library, service):
    song = add_track(empty_library, "Song", "Band", duration=200, album="Mix", album_artist="DJ")
    jingle = add_track(empty_library, "Jingle", "Band", duration=30)
    record_listen(empty_library, Listen(song.id, NOW - 9, played=True))
    scrobbler = signed_in(empty_library)
    for listen in [
        Listen(song.id, NOW, played=True, chosen=False),
        Listen(song.id, NOW - 1, played=False),
        Listen(song.id, NOW - 15 * 86_400, played=True),
        Listen(jingle.id, NOW - 2, played=True),
    ]:
        record_listen(empty_library, listen)
    set_opinions(empty_library, {song.id: Opinion.LOVED, jingle.id: Opinion.LOVED})
    set_opinions(empty_library, {jingle.id: Opinion.NONE})
    (too_old,) = scrobbler.send_outbox().refused
    assert "14 days" in too_old.refusal
    names = {"artist": "Band", "track": "Song", "albumArtist": "DJ"}
    assert service.lastfm.scrobbles == [names | {"timestamp": str(NOW), "chosenByUser": "0"}]
    assert service.lastfm.loved == {("Band", "Song")}
    assert outbox.waiting(empty_library, LASTFM) == []


@pytest.mark.parametrize("name", SERVICES)
@pytest.mark.parametrize("fault", ["cut", "cut after", (503, "")])
def test_no_play_is_lost_or_repeated(empty_library, service, fault, name):
    song = add_track(empty_library, "Song", "Band", duration=200)
    scrobbler = signed_in(empty_library, name)
    times = range(NOW - 120 * 200, NOW, 200)
    for started_at in times:
        record_listen(empty_library, Listen(song.id, started_at, played=True))
    service.faults += [None, fault]
    with pytest.raises(UnavailableError):
        scrobbler.send_outbox()
    scrobbler.send_outbox()
    assert times_at(service, name) == list(times)


@pytest.mark.parametrize("upgraded", [False, True])
def test_a_guess_is_never_sent(empty_library, service, scan, tmp_path, upgraded):
    write_audio(tmp_path / "music/Downloads/New/track01.flac", sound("calm"))
    write_audio(tmp_path / "music/a.flac", sound("harsh"), title="Song", artist="Band")
    scan(empty_library, tmp_path / "music")
    empty_library.rows("UPDATE tracks SET duration = 200")
    if upgraded:  # format 1 did not mark guesses
        empty_library.rows("UPDATE tracks SET guessed = 0")
        empty_library.rows("UPDATE files SET needs_reading = 1")
    scrobblers = [signed_in(empty_library, name) for name in SERVICES]
    assert by_title(empty_library)["track01"].artist == "Downloads"
    for track in by_title(empty_library).values():
        record_listen(empty_library, Listen(track.id, NOW, played=True))
        set_opinions(empty_library, {track.id: Opinion.LOVED})
        for scrobbler in scrobblers:
            scrobbler.now_playing(track)
            scrobbler.send_outbox()
    assert "Downloads" not in repr(service.requests)
    assert [times_at(service, name) for name in SERVICES] == [[NOW], [NOW]]


@pytest.mark.parametrize(
    "corrections",
    [{"title": "Song"}, {"artist_lines": "Band"}, {"title": "Song", "artist_lines": "Band"}],
)
def test_a_guess_is_sent_once_both_names_are_corrected(empty_library, service, corrections):
    path = "Downloads/New/track01.flac"
    track = add_track(
        empty_library, "track01", "Downloads", album="New", path=path, duration=99, guessed=True
    )
    scrobbler = signed_in(empty_library)
    correct(empty_library, {track.id: corrections})
    record_listen(empty_library, Listen(track.id, NOW, played=True))
    assert scrobbler.send_outbox().sent == (len(corrections) == 2)
    assert "New" not in repr(service.requests)


def test_what_lastfm_ignores_is_retried_or_told(empty_library, service):
    scrobbler, server = signed_in(empty_library), service.lastfm
    server.ignored_artists, server.invalid_titles, server.daily_limit = {"Spam"}, {"Bad"}, 2
    for at, names in enumerate([("One",), ("Two", "Spam"), ("Bad",), ("Three",), ("Four",)]):
        play(empty_library, *names, at=NOW + at)
    delivery = scrobbler.send_outbox()
    assert (delivery.sent, delivery.postponed) == (2, ["the daily limit is reached"])
    assert status(empty_library).summary.endswith("as listener; 1 waiting; 2 refusals")
    assert status(empty_library).refusals == [
        "Last.fm did not take the play of Spam - Two (it ignores this artist).",
        "Last.fm did not take the play of Band - Bad (it is invalid: error 6).",
    ]
    server.daily_limit = 100
    assert scrobbler.send_outbox().sent == 0
    empty_library.rows("UPDATE outbox SET retry_at = retry_at - 31 * 86400")
    assert status(empty_library).refusals == []
    scrobbler.send_outbox()
    assert [play["track"] for play in server.scrobbles] == ["One", "Three", "Four"]


def test_listenbrainz_takes_plays_and_loves(empty_library, service):
    scrobbler, server = signed_in(empty_library, LISTENBRAINZ), service.listenbrainz
    known = play(empty_library, "Song", album="Record", at=NOW - 99 * 86_400)
    unknown = play(empty_library, "Rarity", at=NOW + 86_400)
    mbid = server.add("Band", "Song")
    set_opinions(empty_library, dict.fromkeys([known.id, unknown.id], Opinion.LOVED))
    scrobbler.now_playing(known)
    assert [message.refusal for message in scrobbler.send_outbox().refused] == [
        "it says: Value for key listened_at is too high",
        "MusicBrainz does not know this recording",
    ]
    (listen,) = server.listens
    assert server.playing == [{"track_metadata": listen["track_metadata"]}]
    assert (listen["track_metadata"]["release_name"], server.loved) == ("Record", {mbid})
    set_opinions(empty_library, {known.id: Opinion.NONE})
    scrobbler.send_outbox()
    assert not server.loved
    assert not any("Authorization" in request for request in service.asked("/acr-lookup/json"))
    assert TOKEN not in "".join(empty_library.db.conn.iterdump())
    assert has_mode(credentials_path(LISTENBRAINZ), 0o600)


@pytest.mark.parametrize("token", ["wrong", "two words", "ключ"])
def test_a_bad_token_is_not_kept(empty_library, service, token):
    with pytest.raises(RefusedError, match="copy it again"):
        entered = {"session_key": token}
        accounts.start_sign_in(empty_library, SERVICES[LISTENBRAINZ], entered).finish()
    assert not load_credentials(LISTENBRAINZ).session_key


def test_signing_in_waits_for_approval_and_signing_out_forgets(empty_library, service):
    service.lastfm.approved = False
    with pytest.raises(RefusedError, match="not yet allowed"):
        signed_in(empty_library)
    service.lastfm.approved = True
    for name in SERVICES:
        signed_in(empty_library, name)
    play(empty_library, "Before")
    accounts.sign_out(empty_library, SERVICES[LASTFM])
    play(empty_library, "After")
    assert load_credentials(LASTFM).session_key == ""
    assert [len(outbox.waiting(empty_library, name)) for name in (LASTFM, LISTENBRAINZ)] == [0, 2]


@pytest.mark.parametrize("cause", ["new key", "revoked"])
def test_a_lost_sign_in_shows_and_loses_no_play(empty_library, service, cause):
    signed_in(empty_library)
    play(empty_library, "Song")
    if cause == "new key":
        service.lastfm.keys.add("other")
        accounts.save_key(SERVICES[LASTFM], "other")
    service.lastfm.approved = False
    with pytest.raises(RefusedError, match=r"[Ss]ign in.* again"):
        Scrobbler(empty_library, SERVICES[LASTFM]).send_outbox()
    assert status(empty_library)[:3] == (True, False, "Signed out of Last.fm; 1 waiting")
    service.lastfm.approved = True
    assert signed_in(empty_library).send_outbox().sent == 1


def test_the_users_top_and_loved_tracks_start_for_you(library, service):
    service.lastfm.top_tracks = [("HARSH A", "Harsh Song 0 - Remastered", 30)]
    service.lastfm.loved = {("Harsh B", "harsh song 2")}
    signed_in(library).refresh_taste()
    recommender = recommender_for(library)
    mixes = {
        mix.name: [entry.track.title for entry in mix.explained(recommender)]
        for mix in for_you(recommender, RecommendOptions(length=2))
    }
    assert sorted(mixes.pop(FORGOTTEN)) == ["harsh song 0", "harsh song 2"]
    assert {title[:5] for titles in mixes.values() for title in titles} == {"harsh"}


def test_two_senders_at_once_send_each_play_once(empty_library, service):
    scrobblers = [signed_in(empty_library, LISTENBRAINZ) for _ in range(2)]
    for number in range(5):
        play(empty_library, f"Song {number}", at=NOW + number)
    with ThreadPoolExecutor() as threads:
        deliveries = list(threads.map(Scrobbler.send_outbox, scrobblers))
    assert sorted(delivery.sent for delivery in deliveries) == [0, 5]


def test_signing_out_ends_a_delivery_that_is_under_way(empty_library, service, monkeypatch):
    scrobbler = signed_in(empty_library)
    play(empty_library, "Song")
    waiting = outbox.due(empty_library, LASTFM)
    monkeypatch.setattr(outbox, "due", lambda *_: waiting)  # as read before signing out
    accounts.sign_out(empty_library, SERVICES[LASTFM])
    assert scrobbler.send_outbox().sent == 0 and not service.lastfm.scrobbles


def test_writing_a_title_does_not_make_the_guessed_artist_sendable(
    empty_library, service, scan, tmp_path
):
    write_audio(tmp_path / "music/Private/Notes/01.flac", sound("calm"))
    scan(empty_library, tmp_path / "music")
    Batch(empty_library).write(
        by_title(empty_library)["01"], ["title"], lambda _: {"title": "Song"}
    )
    empty_library.rows("UPDATE tracks SET duration = 200")
    track = by_title(empty_library)["Song"]
    signed_in(empty_library).now_playing(track)
    assert track.artist == "Private" and "Private" not in repr(service.requests)
