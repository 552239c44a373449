import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.jobs.refit import current_fit
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.service.catalogue import Catalogue
from musrec_desktop.service.lookup import matching_tracks
from musrec_desktop.service.search import search
from tests.shelves import shelve


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    library = Library.open(tmp_path_factory.mktemp("shelf") / "library.db")
    shelve(library, "Eple", "Røyksopp", album="Melody A.M.", year=2001, genre_lines="Trip Hop")
    shelve(library, "Thunderstruck", "AC/DC", year=1990, genre_lines="Hard Rock\nmale vocalists")
    shelve(library, "戦場のメリークリスマス", "坂本龍一", year=1983)
    shelve(library, "Don’t 100%", "Łódź Melody", genre_lines="female vocalists")
    return library


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("ROYKSOPP", {1}), ("lodz don't", {4}), ("メリー", {3}), ("ac/dc", {2}), ("%", {4}),
        ("melody", {1, 4}), ("artist:melody", {4}), ("album:melody", {1}), ("melody -eple", {4}),
        ("year:1990-1999", {2}), ("year:80s", {3}), ("year:1990-", {1, 2}), ("-year:-2000", {1, 4}),
        ("rock", {2}), ("tag:triphop", {1}), ('tag:"hard rock"', {2}), ("tag:male", {2}),
        ("artist:", {1, 2, 3, 4}), ('"', {1, 2, 3, 4}), ("year:soon", set()),
    ],
)  # fmt: skip
def test_queries(shelf, query, ids):
    assert {track.id for track in matching_tracks(shelf, query)} == ids


pieces = st.lists(
    st.sampled_from(["tag:", "year:", "artist:", "-", '"', " ", "\\", "19", "s"])
    | st.text(max_size=3)
)


@given(pieces.map("".join))
def test_nothing_typed_is_an_error_and_more_words_never_find_more(shelf, query):
    catalogue, fit = Catalogue(all_tracks(shelf)), current_fit(shelf, "best")
    assert (search(catalogue, fit, f"melody {query}") <= search(catalogue, fit, query)).all()


def test_an_updated_catalogue_is_what_a_new_one_would_be(shelf):
    first, second, third, fourth = all_tracks(shelf)
    catalogue = Catalogue([first, second, third])
    catalogue.prepare()
    catalogue.order("title")
    renamed = first._replace(title="Zebra")
    updated, fresh = (
        catalogue.updated([1, 2, 4], [renamed, fourth]),
        Catalogue([renamed, third, fourth]),
    )
    assert (
        list(updated.tracks[updated.order("title")])
        == list(fresh.tracks[fresh.order("title")])
        == [fourth, renamed, third]
    )
