from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.core.answers import matching_tracks
from musrec_desktop.library.database import Library
from musrec_desktop.library.search.catalogue import Catalogue
from musrec_desktop.library.search.prefixes import QueryError
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.library.search.text_column import TextColumn
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.mixes.search import Search
from musrec_desktop.recommend.refit import current_model, refit
from musrec_desktop.text import fold, fold_uncached, one_line
from tests.factories import add_track


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    library = Library.open(tmp_path_factory.mktemp("shelf") / "library.db")
    add_track(library, "Eple", "Røyksopp", album="Melody A.M.", year=2001, genre_lines="Trip Hop")
    add_track(library, "Thunderstruck", "AC/DC", year=1990, genre_lines="Hard Rock\nmale vocalists")
    add_track(library, "戦場のメリークリスマス", "坂本龍一", year=1983)
    add_track(library, "Don’t 100%", "Łódź Melody", genre_lines="female vocalists")
    return library


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("ROYKSOPP", {1}), ("lodz don't", {4}), ("メリー", {3}), ("ac/dc", {2}), ("%", {4}),
        ("melody", {1, 4}), ("artist:melody", {4}), ("album:melody", {1}), ("melody -eple", {4}),
        ("year:1990-1999", {2}), ("year:80s", {3}), ("year:1990-", {1, 2}), ("-year:-2000", {1, 4}),
        ("rock", {2}), ("tag:triphop", {1}), ('tag:"hard rock"', {2}), ("tag:male", {2}),
        ("artist:", {1, 2, 3, 4}), ('"', {1, 2, 3, 4}),
    ],
)  # fmt: skip
def test_queries(shelf, query, ids):
    assert {track.id for track in matching_tracks(shelf, query)} == ids


pieces = st.lists(
    st.sampled_from(
        ["tag:", "year:", "artist:", "-", '"', "(", ")", "OR", "<", " ", "\\", "19", "s"]
    )
    | st.text(max_size=3)
)


@given(pieces.map("".join))
def test_more_words_never_find_more(shelf, query):
    search = Search(Catalogue.of(all_tracks(shelf)), current_model(shelf, "best"))
    with suppress(QueryError):
        assert (search(f"melody {query}") <= search(query)).all()


def test_an_updated_catalogue_is_what_a_new_one_would_be(shelf):
    first, second, third, fourth = all_tracks(shelf)
    catalogue = Catalogue.of([first, second, third])
    renamed, played = first._replace(title="Zebra"), third._replace(plays=3)
    for changed_ids, fresh, by_title in [
        ([1, 2, 4], [renamed, fourth], [fourth, renamed, third]),
        ([3], [played], [fourth, renamed, played]),
        ([1], [first], [fourth, first, played]),
    ]:
        catalogue.order("title")  # so that there is something to go stale
        catalogue = catalogue.updated(changed_ids, fresh)
        assert list(catalogue.at(catalogue.order("title"))) == by_title
        assert Search(catalogue, None)("zebra").any() == (renamed in by_title)


@given(
    st.lists(st.text("ab øÉ`\u0301戦", max_size=5).map(one_line)), st.text("abOé'戦", min_size=1)
)
def test_a_text_column_finds_what_searching_each_text_would(texts, needle):
    found = TextColumn.of(texts, fold_uncached).containing(fold(needle))
    assert found.tolist() == [fold(needle) in fold(text) for text in texts]


def test_a_stored_catalogue_catches_up_with_the_library(empty_library):
    library = empty_library
    add_track(library, "Zed", "Zoë", path=b"caf\xe9.mp3", track_gain=-6.1)
    add_track(library, "Gone", "Bob")
    refit(library, "best")
    assert list(current_catalogue(library)[1]) == all_tracks(library)
    add_track(library, "New", "The Abbots")
    library.db.execute("DELETE FROM tracks WHERE title = 'Gone'")
    assert list(current_catalogue(library)[1]) == all_tracks(library)
    assert [track.title for track in matching_tracks(library, "e")] == ["New", "Zed"]
