import time

import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.core.completion import completions
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.library.database import Library
from musrec_desktop.library.search import intervals
from musrec_desktop.library.search.prefixes import PREFIXES, QueryError
from musrec_desktop.library.search.rules import Rule, query_of, rules_of
from musrec_desktop.mixes.search import query_advice, tags_called
from musrec_desktop.recommend.features import Embedding, blank_traits
from musrec_desktop.recommend.model import Model
from tests.factories import add_track

DAY = intervals.DAY


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    library = Library.open(tmp_path_factory.mktemp("shelf") / "library.db")
    for title, artist, fields in [
        (
            "Don't Wait",
            "Kelp",
            {"path": "Live/a.FLAC", "genre_lines": "Hard Rock", "duration": 299.2},
        ),
        ("Dot", "K.L.P.", {"path": "alive/b.mp3", "year": 1969, "bpm": 150.2, "duration": 310}),
        (
            "ソコニ",
            "Kelp",
            {"path": "Björk/c.ogg", "composer": "J. S. Bach", "year": 1995, "bpm": 171},
        ),
        ("Re:member", "Jay-Z", {"album_artist": "Various", "genre_lines": "Jazz", "duration": 90}),
        ("Now or Never", "!!!", {"album": "Rock & Roll", "genre_lines": "Jazz\nRock"}),
    ]:
        add_track(library, title, artist, **fields)
    library.db.execute("UPDATE tracks SET plays = 12, own_opinion = 1 WHERE id = 2")
    library.db.execute("UPDATE tracks SET own_opinion = -1 WHERE id = 3")
    return Snapshot(library).refreshed()


def found(snapshot, query):
    return set(snapshot.catalogue.ids[snapshot.search(query)].tolist())


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("dont wait", {1}), ("klp", {2}), ("そこに", {3}), ("ｿｺﾆ", {3}), ('"jay z"', {4}),
        ("!!!", {5}), ("rock and roll", {5}), ("bach", {3}), ("various", {4}), ("re:member", {4}),
        ("now or never", {5}), ("genre:rock", {1, 5}), ("Genre: ROCK", {1, 5}),
        ("composer:bach", {3}), ("albumartist:various", {4}), ("albumartist:jay", set()),
        ("path:/live/", {1}), ("path:bjork", {3}), ("format:flac", {1}), ("format:vorbis", {3}),
        ("format:lossless", {1}), ("bpm:150-170", {2}), ("bpm:>150", {3}), ("bpm>=150", {2, 3}),
        ("bpm:< 160", {2}), ("year:<1970", {2}), ("year:60s-90s", {2, 3}), ("year:1990+", {3}),
        ("length:<5m", {1, 4}), ("length:>5m", {2}), ("length:5m", {2}), ("length:1:30", {4}),
        ("length:1m30s-4:59", {1, 4}), ("plays:0", {1, 3, 4, 5}), ("plays:>10", {2}),
        ("loved:yes", {2}), ("loved:no", {1, 3, 4, 5}), ("banned:yes", {3}),
        ("dot OR kelp", {1, 2, 3}), ("kelp wait OR dot", {1, 2}), ("kelp (wait OR dot)", {1}),
        ("-(kelp OR dot)", {4, 5}), ("NOT kelp", {2, 4, 5}), ("genre:(hard OR jazz)", {1, 4, 5}),
        ("genre:hard or year:1969", {1, 2}), ("(kelp OR", {1, 3}), ("dot)))", {2}),
        ("“now or”", {5}), ("bpm: ", {1, 2, 3, 4, 5}),
    ],
)  # fmt: skip
def test_queries(snapshot, query, ids):
    assert found(snapshot, query) == ids


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("genr:rock", "no field “genr”; did you mean genre:"),
        ("tempo:120", "did you mean bpm:"),
        ("zzz:1", "the fields are title, artist"),
        ("year:soon", "“soon” is not a value for year; try year:1990-1999"),
        ("format:flak", "try format:flac$"),
        ("loved:ye", "try loved:yes$"),
        ("length:5x", "not a value for length"),
        ("(" * 30 + "a", "levels of parentheses"),
        ("a " * 2000, "at most 2,000 characters"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_that_is_right(snapshot, query, message):
    with pytest.raises(QueryError, match=message):
        snapshot.search(query)


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("year:1969 genre:jaz artist:kepl", "Did you mean artist:Kelp?"),
        ('genre:"hard rok"', 'Did you mean genre:"Hard Rock"?'),
        ("genre:polka -artist:kepl", ""),
    ],
)
def test_a_name_that_no_track_has_gets_the_nearest(snapshot, query, advice):
    assert query_advice(snapshot.search, query) == advice


def test_every_example_in_the_help_can_be_read(snapshot):
    for name, prefix in PREFIXES.items():
        for example in prefix.examples:
            assert len(snapshot.search(f"{name}:{example}")) == 5


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("<30d", [0, 29], [31]), ("30d", [0, 29], [31]), (">1y", [366, 9000], [364]),
        ("<2w", [13], [15]), ("<1m", [29], [31]), ("7d-30d", [8], [6, 31]), ("today", [0], [2]),
        ("<2001-02", [20_000], [0]), (">=2001", [0], [20_000]), ("never", [], [0, 9000]),
    ],
)  # fmt: skip
def test_ages_and_dates(text, inside, outside):
    low, high = intervals.times(text)
    assert [age for age in inside + outside if low <= time.time() - age * DAY < high] == inside


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("dot -gen", "dot -genre:"), ("genre:ja", "genre:Jazz "), ("loved:", "loved:yes "),
        ('(genre:"hard r', '(genre:"Hard Rock" '), ("artist:", "artist:Kelp "),
        ("format:fl", "format:flac "), ("g", None), ("genre:jazz ", None), ("loved:yes", None),
    ],
)  # fmt: skip
def test_completion(snapshot, typed, first):
    assert next((offer.query for offer in completions(snapshot, typed)), None) == first


def test_rules_become_a_query_and_come_back():
    rules = [
        Rule("artist", "does not contain", "pink floyd"),
        Rule("plays", "is at least", "3"),
        Rule("", "contains", "OR"),
    ]
    for any_of in (False, True):
        assert rules_of(query_of(rules, any_of=any_of)) == (rules, any_of)
    assert rules_of("a (b OR c)") is rules_of("a b OR c") is None


def test_several_weak_tags_do_not_add_up_to_a_match():
    inferred = csr_array(np.array([[0.2, 0.2], [0, 0.4]], np.float32))
    embedding = Embedding(np.eye(2, dtype=np.float32), inferred * 0, inferred, inferred * 0)
    model = Model.of(0, {"rock": "rock", "hardrock": "hard rock"}, blank_traits(2, 1), embedding)
    assert (model.likely_strength(tags_called(model, "rock")) > 0).tolist() == [False, True]
