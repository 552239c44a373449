from time import monotonic

import pytest

from musrec_desktop.editing import track_edits
from musrec_desktop.library.browse.groups import TrackGroup
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.online import cover_art
from musrec_desktop.online.client import RefusedError, UnavailableError
from musrec_desktop.online.cover_art import CoverArchive, WantedCover
from tests.factories import add_track
from tests.stand_in import mbid_of

TIDE = WantedCover("Low Tide", "Tin Owls", "", 1998, 10)


def covers(*albums):
    return list(CoverArchive("me@example.org").front_covers(albums))


def test_an_id_needs_no_search_and_a_release_without_a_front_takes_its_groups(service):
    own = service.cover_art.add("Tin Owls", "Low Tide", b"first")
    bare = service.cover_art.add("Tin Owls", "Low Tide", None)
    assert covers(TIDE._replace(mbid=own)) == [b"first"]
    assert not service.asked("/ws/2/release")
    assert covers(TIDE._replace(mbid=bare), TIDE._replace(mbid=mbid_of("gone"))) == [b"first"] * 2


@pytest.mark.parametrize(
    ("releases", "wanted"),
    [
        ([("Tin Owls", "Low Tide", {})], b"0"),
        ([("Tin Owls", "LOW TIDE!", {"tracks": 12, "date": "1998-03"})], b"0"),
        ([("Tin Owls", "Low Tide", {"tracks": 2, "date": "2004"})], None),  # the single
        ([("Tin Owls", "Low Tide II", {})], None),
        ([("Tin Owls", "Low Tide (live)", {})], None),
        ([("The Tin Owls Tribute", "Low Tide", {})], None),
        ([("Tin Owls", "Low Tide", {"group": one}) for one in "ab"], None),
        ([("Tin Owls", "Low Tide", {"group": one, "date": one}) for one in ("1990", "1998")], b"1"),
    ],
)
def test_a_doubtful_match_gives_no_cover(service, releases, wanted):
    for number, (artist, title, more) in enumerate(releases):
        service.cover_art.add(artist, title, str(number).encode(), **more)
    assert covers(TIDE) == [wanted]


def test_a_compilation_needs_its_length_and_its_year_and_names_stay_text(service):
    name = 'Hits" OR artist:"x\\'
    service.cover_art.add("Various Artists", name, b"hits", date="1998")
    hits = TIDE._replace(name=name, artist="Various Artists")
    assert covers(hits, hits._replace(year=0), hits._replace(track_count=9)) == [
        b"hits",
        None,
        None,
    ]


def test_names_from_a_path_are_never_sent(service, empty_library):
    track = add_track(
        empty_library,
        "01",
        "Private",
        album="Voice notes",
        path="Private/Voice notes/01.mp3",
        guessed=True,
    )
    track_edits.correct([track.id], {"title": "A real title"})(empty_library)
    album = TrackGroup(track.album, track.artist, [track.id])
    assert covers(WantedCover.of(empty_library, album, all_tracks(empty_library))) == [None]
    assert not service.requests


def test_each_service_is_asked_at_its_pace(service, monkeypatch):
    monkeypatch.setattr(cover_art, "SECONDS_APART", 0.05)
    started = monotonic()
    assert covers(*[TIDE] * 4) == [None] * 4
    assert monotonic() - started >= 3 * 0.05


def test_a_passing_fault_is_tried_again_and_a_lasting_one_is_told(service):
    service.cover_art.add("Tin Owls", "Low Tide", b"front")
    service.faults.extend([(503, "slow down"), None, None, None, (200, "<html>")])
    assert covers(TIDE, TIDE) == [b"front"] * 2
    service.faults.extend([(503, "")] * 6)
    with pytest.raises(UnavailableError, match="MusicBrainz is busy"):
        covers(*[TIDE] * 9)


@pytest.mark.parametrize("contact", ["", "me", "me@example.org )\r\nX: y"])
def test_nothing_is_sent_without_a_contact(contact):
    with pytest.raises(RefusedError, match="contact"):
        CoverArchive(contact)
