import contextlib
import stat

import pytest

from musrec_desktop.jobs import tag_fetching
from musrec_desktop.jobs.tag_fetching import TagFetch
from musrec_desktop.online import host, lastfm
from musrec_desktop.online.credentials import Credentials, credentials_path, save_credentials
from musrec_desktop.online.host import RefusedError, UnavailableError
from tests.factories import add_track, known_tags
from tests.stand_in import KEY, lastfm_error

MBID = "0" * 8 + "-0000" * 3 + "-" + "0" * 12


@pytest.fixture
def fetch(empty_library, service):
    save_credentials(Credentials(KEY))

    def run(source="last.fm"):
        job = TagFetch(empty_library, source)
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
    service.tags = {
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


def test_a_name_that_finds_nothing_is_tried_in_other_spellings(empty_library, service, fetch):
    track = add_track(empty_library, "Don’t Cry (2011 Remaster)", "Guns and Roses feat. Guest")
    service.corrections["Guns and Roses"] = "Guns N' Roses"
    service.tags["track", "Guns N' Roses", "Don't Cry"] = {"hard rock": 100}
    fetch()
    assert "hard rock" in known_tags(empty_library, track)


def test_a_hurried_track_goes_ahead_of_everything(empty_library, service, fetch):
    tracks = [add_track(empty_library, "Song", f"Band {number}") for number in range(4)]
    job = TagFetch(empty_library, "last.fm")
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
    monkeypatch.setattr(host, "MAX_REPLY_MEGABYTES", 1)
    monkeypatch.setattr(host, "REPLY_SECONDS", 1 if fault == "hang" else 20)
    track = add_track(empty_library, "Song", "Band")
    service.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    let_pass(empty_library, 10**8)
    service.faults += [fault, fault]
    service.tags["artist", "Band", ""] = {"jazz": 100}
    assert fetch().failed == 1
    assert list(known_tags(empty_library, track)) == ["rock"]
    let_pass(empty_library, 3600)
    assert (fetch().tagged, list(known_tags(empty_library, track))) == (1, ["jazz"])


def test_no_tags_is_asked_again_after_weeks_and_erases_nothing(empty_library, service, fetch):
    track = add_track(empty_library, "Song", "Band")
    service.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    service.tags["artist", "Band", ""] = {}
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
    assert stat.S_IMODE(credentials_path().stat().st_mode) == 0o600


def test_fetching_stops_at_the_storage_limit(empty_library, service, fetch, monkeypatch):
    add_track(empty_library, "Song", "Band")
    service.tags["artist", "Band", ""] = {"rock": 100}
    fetch()
    add_track(empty_library, "Song", "Other")
    monkeypatch.setattr(tag_fetching, "LASTFM_MEGABYTES", 1e-5)
    with pytest.raises(RefusedError, match="terms allow"):
        fetch()


def test_clients_share_one_rate_limit_and_back_off(service, monkeypatch):
    waits = []
    monkeypatch.setattr(host, "monotonic", lambda: sum(waits))
    monkeypatch.setattr(host, "sleep", waits.append)
    monkeypatch.setattr(host, "FIRST_BACK_OFF_SECONDS", 2)
    monkeypatch.setattr(lastfm, "SECONDS_APART", 0.5)
    service.faults += [None, (503, ""), (200, lastfm_error(29))]
    for _ in range(5):
        with contextlib.suppress(UnavailableError):
            lastfm.LastFm(Credentials(KEY)).check_key()
    assert waits == [0, 0.5, 2, 4, 0.5]


def test_listenbrainz_answers_in_bulk_by_id_or_by_name(empty_library, service, fetch):
    named = add_track(empty_library, "Song (Live)", "Band", album="Record")
    by_id = add_track(empty_library, "Misspelt", "Singer", recording_mbid=MBID)
    by_artist_id = add_track(empty_library, "Rarity", "Duo", artist_mbid=MBID.replace("0", "1"))
    votes = lambda **counts: [{"tag": name, "count": count} for name, count in counts.items()]  # noqa: E731
    service.recordings = {
        ("Band", "Song"): "found",
        "found": {
            "tag": {
                "recording": votes(punk=4, ska=2),
                "release_group": votes(dub=1),
                "artist": votes(rock=9),
            }
        },
        MBID: {"tag": {"recording": votes(soul=1)}},
        MBID.replace("0", "1"): {"tag": {"artist": votes(folk=3)}},
    }
    service.faults.append((200, "<html>"))
    fetch("listenbrainz")
    assert len(service.requests) == 4
    weights = {name: weight for name, (weight, _) in known_tags(empty_library, named).items()}
    assert weights == {"punk": 100, "dub": 75, "rock": 60, "ska": 50}
    assert (
        list(known_tags(empty_library, by_id)),
        list(known_tags(empty_library, by_artist_id)),
    ) == (["soul"], ["folk"])
