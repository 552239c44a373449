from musrec_desktop.core.answers import recommender_for
from musrec_desktop.mixes.recommender import RecommendOptions
from tests.factories import add_track

MOTOWN = ["The Supremes", "The Temptations", "Four Tops", "The Marvelettes", "Mary Wells"]


def test_reasons_name_what_is_specific_and_vary_down_a_list(empty_library):
    others = [
        "Slayer",
        "Aphex Twin",
        "Miles Davis",
        "Johnny Cash",
    ]
    seed, *_ = [add_track(empty_library, f"Song of {one}", one) for one in [*MOTOWN, *others]]
    found = recommender_for(empty_library).similar([seed.id], RecommendOptions(length=4))
    assert {entry.track.artist for entry in found} == set(MOTOWN[1:])
    assert found[0].why.startswith("both ") and "motown" in found[0].why
    assert len({entry.why for entry in found}) >= 3
