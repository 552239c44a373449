import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.core.answers import matching_tracks
from musrec_desktop.editing import artists as edits
from musrec_desktop.editing import track_edits
from musrec_desktop.editing.artist_spellings import unify_artists
from musrec_desktop.errors import UserError
from musrec_desktop.library.browse.artists import album_artists, artists
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata.names import credit_parts
from musrec_desktop.online import accounts
from musrec_desktop.online.credentials import Credentials, save_credentials
from musrec_desktop.online.fetching import Fetch
from musrec_desktop.online.outbox import message_for
from musrec_desktop.online.services import SERVICES
from musrec_desktop.online.similar_lists import similar_artists, store_similar
from musrec_desktop.recommend.loading import load_features
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.tags.sources import IMPORTED, LASTFM, LISTENBRAINZ, store_tag_set
from musrec_desktop.tags.targets import TagTarget
from tests.factories import add_track, by_title, known_tags
from tests.stand_in import KEY, mbid_of


@pytest.fixture
def library(empty_library):
    return empty_library


def add(library, *credits, **fields):
    for credit in credits:
        add_track(library, f"song {len(all_tracks(library))}", credit, duration=200, **fields)
    unify_artists(library)


def shown(library):
    return [track.artist_lines for track in all_tracks(library)]


def catalogue(library):
    return current_catalogue(library)[1]


def groups(library, of=artists):
    return sorted((group.name, len(group.ids)) for group in of(catalogue(library)))


def artist_codes(library):
    return load_features(library, all_tracks(library), built_in_vocabulary())[0].artists.tolist()


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["Dylan, Bob", "bob dylan", "Bob Dylan [1]", "Dylan, Bob (1)"], "Bob Dylan"),
        (["Cash, Johnny"], "Johnny Cash"),  # the guide shows it
        (["Voss, Marakete", "marakete voss", "Marakete Voss"], "Marakete Voss"),  # the library does
        (["Simon and Garfunkel", "Simon & Garfunkel"], "Simon & Garfunkel"),
        (["Tinnest Owls, The", "Tinnest Owls", "The Tinnest Owls"], "The Tinnest Owls"),
        (["Beatles, The", "The Beatles"], "The Beatles"),
        (["Who, The", "The Who"], "The Who"),
        (["Bjork", "BJÖRK"], "Björk"),
        (["Clash", "The Clash"], "The Clash"),
        (["The Pixies", "Pixies"], "Pixies"),
    ],
)
def test_spellings_are_one_artist_everywhere(library, spellings, name):
    add(library, *spellings)
    tracks = all_tracks(library)
    assert groups(library) == [(name, len(spellings))]
    assert {message_for(library, "scrobble", track).artist for track in tracks} == {name}
    assert matching_tracks(library, f'artist:="{name}"') == tracks
    assert tracks[0] in matching_tracks(library, f'artist:="{spellings[0]}"')
    assert len(set(artist_codes(library))) == 1
    store_tag_set(library, TagTarget("artist", name), LASTFM, {"folk": 100})
    assert all("folk" in known_tags(library, track) for track in tracks)
    revision = latest_revision(library)
    unify_artists(library)
    assert latest_revision(library) == revision


def test_other_names_stay_as_they_are(library):
    names = [
        "Earth, Wind & Fire", "Tyler, The Creator", "Crosby, Stills & Nash", "Voss, Marakete",
        "Nirvana", "Nirvana (2)", "Nirvana [UK]", "bob dylan", "Unknown Artist", "unknown artist",
        "Bob", "B.o.B", "Winds", "w-inds.", "Tinowl", "The Tinowl",
        "Theme (Band feat. Johnny Cash)", "Johnny Cash",
    ]  # fmt: skip
    add(library, *names)
    assert shown(library) == names


@pytest.mark.parametrize("word", ["Sorrow", "Bill", "Low", "Tinowl"])
def test_a_word_with_and_without_the_is_two_artists_until_an_album_has_both(library, word):
    names = [word, f"The {word}"]
    for name in names:
        add(library, name, album=f"By {name}")
    assert shown(library) == names and len(set(artist_codes(library))) == 2
    assert groups(library) == groups(library, album_artists) == sorted((name, 1) for name in names)
    undo = edits.merge(catalogue(library), artists(catalogue(library)), word)(library).undo
    assert groups(library) == [(word, 2)] and len(set(artist_codes(library))) == 1
    undo(library)
    add(library, word, album=f"By The {word}")
    assert len(set(shown(library))) == len(groups(library)) == len(set(artist_codes(library))) == 1


def test_guests_album_artists_later_tracks_and_earlier_tags_follow(library):
    store_tag_set(library, TagTarget("artist", "Dylan, Bob"), IMPORTED, {"mine": 100})
    add(library, "Dylan, Bob (feat. Cash, Johnny)", "Low; Cash, Johnny", album_artist="Dylan, Bob")
    add(library, "Dylan, Bob")
    assert shown(library) == ["Bob Dylan (feat. Johnny Cash)", "Low; Johnny Cash", "Bob Dylan"]
    assert all_tracks(library)[0].album_artist == "Bob Dylan"
    assert "mine" in known_tags(library, all_tracks(library)[2])


def test_a_name_that_the_owner_typed_stays(library):
    add(library, "Bob Dylan", "Somebody")
    track_edits.correct([2], {"artist": "bob dylan"})(library)
    unify_artists(library)
    assert shown(library) == ["Bob Dylan", "bob dylan"]


@given(
    st.text(" ;\n()[]aB,.", max_size=12),
    st.sampled_from([" feat. ", " (ft. ", ""]),
    st.text("ab )", max_size=5),
)
def test_a_credits_parts_make_it_whole(first, between, last):
    assert "".join(credit_parts(first + between + last)) == first + between + last


def add_namesakes(library):
    add(library, "Nirvana", "Nirvana", album="Bleach", artist_mbid=mbid_of("us"))
    add(library, "Nirvana", album="Simon Simopath", artist_mbid=mbid_of("uk"))
    add(library, "Nirvana", album="Simon Simopath")


@pytest.fixture
def fetched_tags(library, service):
    """Fetch from both services, and give each track's tags."""
    for name, tag in (("us", "grunge"), ("uk", "baroque pop")):
        service.listenbrainz.add("Nirvana", f"hit in the {name}", artists=[name])
        service.listenbrainz.artist_tags[name] = {tag: 5}
    service.lastfm.tags = {("artist", "Nirvana", ""): {"seattle": 100}}
    save_credentials(LASTFM, Credentials(KEY))
    accounts.set_fetching_services(library, accounts.full_consent(SERVICES))

    def run():
        for one in SERVICES.values():
            list(Fetch(library, one))
        return [set(known_tags(library, track)) for track in all_tracks(library)]

    return run


def test_namesakes_stay_apart_with_their_own_fetched_tags(library, fetched_tags):
    add_namesakes(library)
    assert groups(library) == groups(library, album_artists) == [("Nirvana", 2)] * 2
    first, second, third, fourth = artist_codes(library)
    assert first == second != third == fourth
    assert fetched_tags() == [{"grunge"}] * 2 + [{"baroque pop"}] * 2


def test_a_larger_namesake_takes_over_no_fetched_tags(library, fetched_tags):
    add(library, "Nirvana", album="Bleach", artist_mbid=mbid_of("us"))
    assert "seattle" in fetched_tags()[0]
    store_tag_set(library, TagTarget("artist", "Nirvana"), LISTENBRAINZ, {"grunge": 100})
    store_similar(library, "Nirvana", "", LASTFM, {"Mudhoney": 100})
    add(library, "Nirvana", "Nirvana", album="Simon Simopath", artist_mbid=mbid_of("uk"))
    assert not known_tags(library, all_tracks(library)[1])
    assert not similar_artists(library, "Nirvana")
    assert "seattle" not in set.union(*fetched_tags())
    edits.merge(catalogue(library), artists(catalogue(library)), "Nirvana")(library)
    assert "seattle" in set.intersection(*fetched_tags())


def test_namesakes_can_be_merged_and_one_can_be_renamed(library):
    add_namesakes(library)
    both = artists(catalogue(library))
    undo = edits.merge(catalogue(library), both, "Nirvana")(library).undo
    assert groups(library) == [("Nirvana", 4)] and len(set(artist_codes(library))) == 1
    undo(library)
    assert len(set(artist_codes(library))) == 2
    edits.merge(catalogue(library), both[1:], "Nirvana UK")(library)
    assert shown(library) == ["Nirvana"] * 2 + ["Nirvana UK"] * 2
    with pytest.raises(UserError, match="not one artist's name"):
        edits.merge(catalogue(library), both, "A; B")


def test_a_merge_takes_other_spellings_along_and_can_be_turned_round(library):
    add(library, "Cash, Johnny", "Johnny Cash", "The Man in Black")
    before = all_tracks(library)
    undo = edits.merge(catalogue(library), artists(catalogue(library)), "The Man in Black")(
        library
    ).undo
    add(library, "Johnny Cash")
    assert shown(library) == ["The Man in Black"] * 4
    back = edits.merge(catalogue(library), artists(catalogue(library)), "Johnny Cash")(library).undo
    assert shown(library) == ["Johnny Cash"] * 4
    back(library)
    undo(library)
    assert all_tracks(library)[:3] == before


def test_a_split_outlasts_scans_and_can_be_undone(library):
    add(library, "Marakete Voss", album="First")
    add(library, "Marakete Voss", album="Second")
    add(library, "Voss, Marakete", album="Third")
    before, (artist,) = all_tracks(library), artists(catalogue(library))
    _, second, third = edits.artist_parts(catalogue(library), artist)
    undo = edits.split(catalogue(library), artist, [second, third])(library).undo
    unify_artists(library)
    assert groups(library) == [("Marakete Voss", 1), ("Marakete Voss", 1), ("Voss, Marakete", 1)]
    assert len(set(artist_codes(library))) == 3 and not by_title(library)["song 0"].namesake
    undo(library)
    assert all_tracks(library) == before
