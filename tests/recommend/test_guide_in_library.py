import pytest

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.library.search.storage import current_catalogue
from musrec_desktop.recommend import parameters, refit
from musrec_desktop.tags.guide import all_artists, find_artist, listed_by
from tests.factories import add_track, by_title


@pytest.fixture
def credit(library, monkeypatch):
    """Give a track an artist and measures. The made-up sounds would make anybody a namesake."""
    monkeypatch.setattr(parameters, "LONE_NAMESAKE_FIT", 0)
    monkeypatch.setattr(parameters, "SOUND_SAY_BY_KIND", {})

    def change(title, **columns):
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        library.rows(f"UPDATE tracks SET {assignments} WHERE title = '{title}'", columns)

    return change


def test_an_entry_is_found_by_any_case_accent_or_spelling():
    assert find_artist("BJORK") == find_artist("Björk") is not None
    assert find_artist("beatles").name == "The Beatles"
    spelt = find_artist("Chopin")
    assert (spelt.name, find_artist("No Such Band 123")) == ("Frédéric Chopin", None)
    lister = next(artist for artist in all_artists() if artist.similar)
    assert lister.name in listed_by(find_artist(lister.similar[0]))


def test_the_guides_tags_say_where_they_came_from_and_a_files_genre_outranks_them(empty_library):
    track = add_track(empty_library, "Song", "Slayer", genre_lines="Metal")
    sources = {tag.name: tag.source for tag in recommender_for(empty_library).tags(track, 0)}
    assert (sources["metal"], sources["thrash metal"]) == ("file", "guide")


def test_a_changed_guide_is_fitted_again_without_analysis(library, scan, monkeypatch):
    assert not refit.needs_refit(library, "best")
    monkeypatch.setattr(refit, "guide_version", lambda: "newer")
    assert refit.needs_refit(library, "best")
    assert "Analysing" not in scan(library)


def test_the_guide_settles_doubtful_vocals_and_half_tempi(library, credit):
    credit("calm song 4", artist_lines="John Coltrane", vocals=80)
    credit("calm song 5", artist_lines="Miles Davis", vocals=100)
    credit("harsh song 3", artist_lines="Ramones", measured_bpm=90, energy=85)
    credit("harsh song 4", artist_lines="Misfits", measured_bpm=90, energy=30)
    credit("harsh song 5", artist_lines="Black Flag", measured_bpm=90, energy=85, bpm=91)
    model, tracks = refit.refit(library, "best"), by_title(library)
    assert tracks["calm song 4"].vocals < 50 < tracks["calm song 5"].vocals
    assert [tracks[f"harsh song {number}"].bpm for number in (3, 4, 5)] == [180, 90, 91]
    assert not refit.needs_refit(library, "best")
    assert model.trait("vocals").tolist() == [track.vocals for track in tracks.values()]
    assert list(current_catalogue(library)[1]) == list(tracks.values())

    credit("calm song 4", artist_lines="Nobody We Know")
    refit.refit(library, "best")
    assert by_title(library)["calm song 4"].vocals == 80
