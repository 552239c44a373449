import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.tags.choosing import varied
from musrec_desktop.tags.kinds import tag_kind, tag_meaning, years_of
from musrec_desktop.tags.merging import FILE, OWNER, Tag
from musrec_desktop.tags.normalising import tag_name

KEYS = ["rock", "metal", "heavymetal", "thrashmetal", "electronic", "electronica", "sad", "piano"]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        (
            "genre",
            "Melodic Death Metal, R&B, Hip Hop, shoegaze, K-Pop, Drum & Bass, darkwave, zouk",
        ),
        ("mood", "Melancholy, chill, Feel-Good"),
        ("instrument", "slide guitar, Hammond organ, Strings"),
        ("voice", "Female Vocals, instrumental, female fronted, acapella"),
        ("era", "1980s, eighties, 80's, 1994, 2020s"),
        ("other", "british, cover, 日本"),
    ],
)
def test_kinds(kind, names):
    assert {tag_kind(tag_name(name).key) for name in names.split(", ")} == {kind}


def test_a_files_genre_is_a_genre_whatever_it_is_called():
    assert Tag("skweee", "skweee", 100, FILE).kind == "genre"
    assert Tag("skweee", "skweee", 100, OWNER).kind == "other"


def test_eras_have_years():
    found = [years_of(key) for key in ("80s", "00s", "2020s", "1994", "rock")]
    assert found == [
        range(1980, 1990),
        range(2000, 2010),
        range(2020, 2030),
        range(1994, 1995),
        range(0),
    ]


def test_near_synonyms_show_once_and_not_beside_a_known_one():
    strengths = {"electronica": 0.7, "electronic": 0.6, "rap": 0.5}
    assert varied(strengths, 5) == {"electronic": 0.7, "rap": 0.5}
    assert varied(strengths, 5, known=["hiphop"]) == {"electronic": 0.7}


def test_a_weak_mood_has_a_place_among_strong_genres():
    strengths = {"rock": 0.7, "pop": 0.6, "folk": 0.5, "blues": 0.4, "sad": 0.1}
    assert list(varied(strengths, 4)) == ["rock", "pop", "folk", "sad"]
    assert list(varied(strengths, 2)) == ["rock", "pop"]


def test_a_style_does_not_raise_its_broad_genre():
    assert varied({"punk": 0.2, "postpunk": 0.9}, 2) == {"postpunk": 0.9, "punk": 0.2}


@given(st.dictionaries(st.sampled_from(KEYS), st.floats(0.05, 0.99)), st.integers(0, 9))
def test_a_choice_is_as_long_as_it_can_be_and_strongest_first(strengths, count):
    chosen = varied(strengths, count)
    assert len(chosen) == min(count, len(set(map(tag_meaning, strengths))))
    assert list(chosen.values()) == sorted(chosen.values(), reverse=True)
