import contextlib
from dataclasses import replace

import pytest

from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.corrections import correct
from musrec_desktop.library.revisions import tags_revision
from musrec_desktop.online import accounts, contact, lastfm, rate_limit
from musrec_desktop.online.client import RefusedError, UnavailableError
from musrec_desktop.online.credentials import Credentials, credentials_path, save_credentials
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.services import FETCHING, SERVICES, Service
from musrec_desktop.online.similar_lists import all_similar_lists
from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from tests.audio_files import sound, write_audio
from tests.factories import add_track, by_title, known_tags
from tests.stand_in import KEY, lastfm_error, mbid_of
from tests.systems import has_mode


@pytest.fixture
def fetch(empty_library, service):
    save_credentials(LASTFM, Credentials(KEY))
    accounts.set_fetching_services(empty_library, {name: ["tags"] for name in SERVICES})

    def run(source=LASTFM, *, similar=False):
        if similar:
            accounts.set_fetching_services(empty_library, accounts.full_consent(SERVICES))
        job = Fetch(empty_library, SERVICES[source])
        list(job)
        return job

    return run


def let_pass(library, seconds):
    library.rows("UPDATE lookups SET due_at = due_at - ?", [seconds])


def test_artists_come_first_on_one_connection_and_nobody_is_asked_twice(
    empty_library, service, fetch
):
    track = add_track(empty_library, "One", "Band", album="Record")
    add_track(empty_library, "Two", "Other Band")
    add_track(empty_library, "Three", "Unknown Artist", album="Mix", album_artist="Various Artists")
    service.lastfm.tags = {
        ("artist", "Band", ""): {"Rock": 100, "seen live": 90, "band": 50},
        ("album", "Band", "Record"): {"1980s": 100},
        ("track", "Band", "One"): {"ballad": 100},
    }
    fetch()
    fetch()
    assert [request["method"].split(".")[0] for request in service.requests] == [
        "artist",
        "artist",
        "album",
        "track",
        "track",
    ]
    assert service.connections == 1
    assert known_tags(empty_library, track) == {
        "ballad": (100, "last.fm"),
        "80s": (75, "last.fm"),
        "rock": (60, "last.fm"),
    }


@pytest.mark.parametrize("upgraded", [False, True])
def test_names_guessed_from_a_path_are_never_sent(
    empty_library, service, fetch, scan, tmp_path, upgraded
):
    folder = tmp_path / "music/Private/Secret"
    write_audio(folder / "diary.flac", sound("calm"))
    write_audio(folder / "a.flac", sound("harsh"), title="Song", artist="Band")
    write_audio(folder / "b.flac", sound("beat"))
    write_audio(folder / "image.flac", sound("beat", 1))
    (folder / "image.cue").write_text(
        'FILE "image.flac" WAVE\nTRACK 01 AUDIO\nTITLE "One"\nINDEX 01 00:00:00\n'
        'TRACK 02 AUDIO\nTITLE "Two"\nINDEX 01 00:02:00\n'
    )
    scan(empty_library, tmp_path / "music")
    if upgraded:  # format 1 did not mark guesses
        empty_library.rows("UPDATE tracks SET guessed = 0")
        empty_library.rows("UPDATE files SET needs_reading = 1")
    tracks = by_title(empty_library)
    correct(empty_library, {tracks["b"].id: {"title": "Hit", "artist_lines": "Singer"}})
    correct(empty_library, {tracks["diary"].id: {"artist_lines": "Me"}})
    for source in SERVICES:
        fetch(source, similar=True)
        Fetch(empty_library, SERVICES[source]).look_up_now(tracks["One"])
    sent = repr(service.requests)
    assert all(name in sent for name in ("Song", "Band", "Hit", "Singer"))
    assert not any(name in sent for name in ("Private", "Secret", "diary"))


def test_a_name_that_finds_nothing_is_tried_in_other_spellings(empty_library, service, fetch):
    track = add_track(empty_library, "Don’t Cry (2011 Remaster)", "Guns and Roses feat. Guest")
    service.lastfm.corrections["Guns and Roses"] = "Guns N' Roses"
    service.lastfm.tags["track", "Guns N' Roses", "Don't Cry"] = {"hard rock": 100}
    fetch()
    assert "hard rock" in known_tags(empty_library, track)


def test_a_hurried_track_goes_ahead_of_everything(empty_library, service, fetch):
    tracks = [add_track(empty_library, "Song", f"Band {number}") for number in range(4)]
    job = Fetch(empty_library, SERVICES[LASTFM])
    steps = iter(job)
    next(steps)
    job.look_up_now(tracks[3])
    list(steps)
    assert [request["artist"][-1] for request in service.requests] == list("03312012")


FAULTS = [
    *((200, lastfm_error(code)) for code in (8, 11, 16, 29)),
    (429, ""), (503, ""), (403, "Forbidden"), (200, "<html><body>Log in</body></html>"),
    (200, b"<lfm status='ok'>\xff</lfm>"), (200, " " * 1_100_000), "cut", "hang",
    (200, '<lfm status="ok"><tag><name>x</name><count>many</count></tag></lfm>'),
]  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS, ids=range(len(FAULTS)))
def test_a_failure_erases_nothing_and_is_asked_again_soon(
    empty_library, service, fetch, monkeypatch, fault
):
    monkeypatch.setattr(rate_limit, "MAX_REPLY_MEGABYTES", 1)
    monkeypatch.setattr(rate_limit, "REPLY_SECONDS", 1 if fault == "hang" else 20)
    track = add_track(empty_library, "Song", "Band")
    service.lastfm.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    let_pass(empty_library, 10**8)
    service.faults += [fault, fault]
    service.lastfm.tags["artist", "Band", ""] = {"jazz": 100}
    assert fetch().failed == 1
    assert list(known_tags(empty_library, track)) == ["rock"]
    let_pass(empty_library, 3600)
    assert (fetch().tagged, list(known_tags(empty_library, track))) == (1, ["jazz"])


def test_no_tags_is_asked_again_after_weeks_and_erases_nothing(empty_library, service, fetch):
    track = add_track(empty_library, "Song", "Band")
    service.lastfm.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    service.lastfm.tags["artist", "Band", ""] = {}
    let_pass(empty_library, 7 * 86_400)
    assert fetch().untagged == 0
    let_pass(empty_library, 10**8)
    assert fetch().untagged == 2
    assert list(known_tags(empty_library, track)) == ["rock"]


def test_a_dead_service_ends_the_pass_and_the_next_resumes(empty_library, service, fetch):
    for number in range(9):
        add_track(empty_library, "Song", f"Band {number}")
    service.faults += [None, *[(503, "")] * 6]
    with pytest.raises(UnavailableError, match="busy or down"):
        fetch()
    let_pass(empty_library, 3600)
    assert fetch().untagged == 17


@pytest.mark.parametrize(("code", "message"), [(10, "does not accept"), (26, "suspended")])
def test_a_bad_key_stops_at_once_and_is_not_repeated(empty_library, service, fetch, code, message):
    add_track(empty_library, "Song", "Band")
    service.faults.append((403, lastfm_error(code)))
    with pytest.raises(RefusedError, match=message) as refusal:
        fetch()
    assert len(service.requests) == 1
    assert KEY not in repr(refusal.value) + repr(Credentials(KEY)) + "".join(
        empty_library.db.conn.iterdump()
    )
    assert has_mode(credentials_path(LASTFM), 0o600)


def test_fetching_stops_at_the_storage_limit(empty_library, service, fetch, monkeypatch):
    add_track(empty_library, "Song", "Band")
    service.lastfm.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    add_track(empty_library, "Song", "Other")
    monkeypatch.setitem(SERVICES, LASTFM, replace(SERVICES[LASTFM], most_megabytes=1e-5))
    with pytest.raises(RefusedError, match="terms allow"):
        fetch()


def test_clients_share_one_rate_limit_and_back_off(service, monkeypatch):
    waits = []
    monkeypatch.setattr(rate_limit, "monotonic", lambda: sum(waits))
    monkeypatch.setattr(rate_limit, "sleep", waits.append)
    monkeypatch.setattr(rate_limit, "FIRST_BACK_OFF_SECONDS", 2)
    monkeypatch.setattr(lastfm, "SECONDS_APART", 0.5)
    service.faults += [None, (503, ""), (200, lastfm_error(29))]
    for _ in range(5):
        with contextlib.suppress(UnavailableError):
            lastfm.LastFm(Credentials(KEY)).check_key()
    assert waits == [0, 0.5, 2, 4, 0.5]


@pytest.mark.parametrize("decodes_twice", [{"getsimilar"}, {"getsimilar", "gettoptags"}])
def test_a_name_with_a_plus_is_found(empty_library, service, fetch, decodes_twice):
    track, server = add_track(empty_library, "Song", "Florence + Machine"), service.lastfm
    server.decodes_twice = decodes_twice
    server.tags["artist", "Florence + Machine", ""] = {"indie": 100}
    server.tags["artist", "Florence   Machine", ""] = {"wrong": 100}
    server.similar["Florence + Machine", ""] = {("+44", ""): 1}
    fetch(similar=True)
    assert list(known_tags(empty_library, track)) == ["indie"]
    assert dict(all_similar_lists(empty_library)) == {"florence + machine": {"+44": 100}}


@pytest.mark.parametrize("source", SERVICES)
def test_similar_artists_and_songs_need_their_own_consent(empty_library, service, fetch, source):
    hit = add_track(empty_library, "Hit", "The Band")
    add_track(empty_library, "Filler", "The Band")
    add_track(empty_library, "Song", "Duo")
    for time in range(3):
        record_listen(empty_library, Listen(hit.id, time, played=True))
    service.lastfm.similar = {
        ("The Band", ""): {("Star", ""): 1, ("Duo", ""): 0.25},
        ("Duo", ""): {("Star", ""): 0.5},
        ("The Band", "Hit"): {("Duo", "Song"): 0.7},
        ("The Band", "Filler"): {("Duo", "Song"): 1},
    }
    server = service.listenbrainz
    for names in [("The Band", "Hit"), ("The Band", "Filler"), ("Duo", "Song")]:
        server.add(*names)
    server.similar_artists = {"The Band": {"Star": 800, "Duo": 200, None: 9}, "Duo": {"Star": 30}}
    server.similar_songs = {
        ("The Band", title): {("Duo", "Song"): 5} for title in ("Hit", "Filler")
    }
    fetch(source)
    assert not [request for request in service.requests if "similar" in request["method"].lower()]
    assert fetch(source, similar=True).similar == 3
    assert dict(all_similar_lists(empty_library)) == {
        "band": {"Star": 100, "Duo": 25},
        "duo": {"Star": 100},
        "band\nhit": {"Duo\nSong": 100},
    }


def test_answers_that_have_not_changed_cause_no_refit(empty_library, service, fetch):
    add_track(empty_library, "Song", "Band")
    service.lastfm.tags["artist", "Band", ""] = {"rock": 100}
    service.lastfm.similar["Band", ""] = {("Star", ""): 1}
    fetch(similar=True)
    revision = tags_revision(empty_library)
    let_pass(empty_library, 10**8)
    assert (fetch().similar, tags_revision(empty_library)) == (1, revision)


def test_listenbrainz_tags_a_new_album_at_every_level_in_two_requests(
    empty_library, service, fetch
):
    track = add_track(empty_library, "Song (Live)", "Band", album="Record (Deluxe Edition)")
    server = service.listenbrainz
    server.add("Band", "Song", album="Record", tags={"punk": 4, "ska": 2})
    server.album_tags["Record"], server.artist_tags["Band"] = {"dub": 1}, {"rock": 9}
    service.faults.append((200, "<html>"))
    fetch(LISTENBRAINZ)
    assert len(service.requests) == 1 + 2
    weights = {name: weight for name, (weight, _) in known_tags(empty_library, track).items()}
    assert weights == {"punk": 100, "dub": 75, "rock": 60, "ska": 50}


def test_names_that_listenbrainz_takes_alike_are_all_answered(empty_library, service, fetch):
    tracks = [add_track(empty_library, title, "Björk") for title in ("Hyper-Ballad", "Hyperballad")]
    service.listenbrainz.add("Bjork", "Hyperballad", tags={"electronic": 1})
    fetch(LISTENBRAINZ)
    assert [list(known_tags(empty_library, track)) for track in tracks] == [["electronic"]] * 2


@pytest.mark.parametrize("known", [1, 9, 39])
def test_any_known_track_brings_its_artists_tags(empty_library, service, fetch, known):
    tracks = [add_track(empty_library, f"Song {number}", "Band") for number in range(40)]
    service.listenbrainz.add("Band", f"Song {known}")
    service.listenbrainz.artist_tags["Band"] = {"rock": 1}
    assert fetch(LISTENBRAINZ).tagged == 1
    assert list(known_tags(empty_library, tracks[0])) == ["rock"]


@pytest.mark.parametrize(
    ("title", "artist", "credit"),
    [
        ("Song", "Band feat. Guest", "Band feat. Guest"),
        ("Song", "Band ft. Guest", "Band feat. Guest"),
        ("Song (feat. Guest)", "Band", "Band feat. Guest"),
        ("Song", "Band\nGuest", "Band & Guest"),
        ("Song", "Band\nGuest", "Band feat. Guest"),
        ("Song", "Band feat. Guest", "Band"),
    ],
)
def test_the_whole_credit_is_matched(empty_library, service, fetch, title, artist, credit):
    track = add_track(empty_library, title, artist)
    service.listenbrainz.add(credit, "Song", artists=["Guest", "Band"], tags={"punk": 1})
    service.listenbrainz.artist_tags = {"Band": {"rock": 1}, "Guest": {"rap": 9}}
    fetch(LISTENBRAINZ)
    assert list(known_tags(empty_library, track)) == ["punk", "rock"]


def test_ids_come_first_and_a_merged_one_falls_back_to_names(empty_library, service, fetch):
    server = service.listenbrainz
    by_id = server.add("Singer", "Spelt", tags={"soul": 1})
    server.add("Band", "Song", tags={"punk": 1})
    server.add("Duo", "Hit")
    server.artist_tags["Duo"] = {"folk": 3}
    tracks = [
        add_track(empty_library, "Misspelt", "Singer", recording_mbid=by_id.upper()),
        add_track(empty_library, "Song", "Band", recording_mbid=mbid_of("merged")),
        add_track(empty_library, "Rarity", "Duo", artist_mbid=mbid_of("Duo"), recording_mbid="?"),
    ]
    fetch(LISTENBRAINZ)
    found = [list(known_tags(empty_library, track)) for track in tracks]
    assert found == [["soul"], ["punk"], ["folk"]]


def test_a_compilation_does_not_get_the_first_albums_tags(empty_library, service, fetch):
    track = add_track(empty_library, "Song", "Band", album="Greatest Hits")
    service.listenbrainz.add("Band", "Song", album="Debut", tags={"punk": 1})
    service.listenbrainz.album_tags["Debut"] = {"lo-fi": 1}
    fetch(LISTENBRAINZ)
    assert list(known_tags(empty_library, track)) == ["punk"]


def test_a_retired_algorithm_does_not_hold_up_tags(empty_library, service, fetch, monkeypatch):
    monkeypatch.setenv("MUSREC_LISTENBRAINZ_ARTIST_ALGORITHM", "retired")
    for number in range(9):
        add_track(empty_library, "Hit", f"Band {number}")
        service.listenbrainz.add(f"Band {number}", "Hit")
    track = add_track(empty_library, "Song", "Band 0")
    service.listenbrainz.add("Band 0", "Song", tags={"punk": 1})
    job = fetch(LISTENBRAINZ, similar=True)
    assert (job.failed, job.last_failure) == (3, "ListenBrainz refused the request (HTTP 400)")
    assert list(known_tags(empty_library, track)) == ["punk"]


def test_the_contact_is_the_users_or_the_projects_and_never_made_up(
    empty_library, service, no_contact, fetch, monkeypatch
):
    def user_agent():
        let_pass(empty_library, 10**8)
        fetch(LISTENBRAINZ)
        return service.requests[-1]["User-Agent"].removeprefix(rate_limit.USER_AGENT)

    add_track(empty_library, "Song", "Band")
    with pytest.raises(RefusedError, match="contact address that it requires"):
        user_agent()
    assert service.connections == 0
    monkeypatch.setattr(contact, "project_url", lambda: "https://example.org")
    assert user_agent() == " ( https://example.org )"
    for wrong in ("me", "me@example.org\r\nX: y", "mé@example.org"):
        with pytest.raises(RefusedError, match="email or web address"):
            accounts.save_contact(SERVICES[LISTENBRAINZ], wrong)
    accounts.save_contact(SERVICES[LISTENBRAINZ], "me@example.org")
    assert user_agent() == " ( me@example.org )"


def test_a_service_that_only_gives_tags_needs_no_scrobbling(empty_library):
    class Client:
        batch_size = 10

        def tags(self, lookups):
            return {lookup.subject: {"slowcore": 100} for lookup in lookups}

    about = {"summary": "", "account_page": "", "account_link": ""}
    only_tags = Service(
        name="shop", title="Shop", make_client=lambda _: Client(), needs_key=False,
        needs_contact=False, **about,
    )  # fmt: skip
    track = add_track(empty_library, "Words", "Low")
    empty_library.set_setting(FETCHING, {"shop": ["tags"]})
    list(Fetch(empty_library, only_tags))
    assert known_tags(empty_library, track) == {"slowcore": (100, "shop")}


def test_a_fetch_ends_when_consent_is_withdrawn(empty_library, service, fetch):
    add_track(empty_library, "One", "Band", album="Record")
    steps = iter(Fetch(empty_library, SERVICES[LASTFM]))
    next(steps)
    accounts.set_fetching_services(empty_library, {})
    with pytest.raises(RefusedError, match="consent"):
        list(steps)
    assert len(service.requests) == 1
