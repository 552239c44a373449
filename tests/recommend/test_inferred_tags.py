from dataclasses import replace

import numpy as np
import pytest

from musrec_desktop.arrays import id_array
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.journey import journey
from musrec_desktop.mixes.map_layout import regions
from musrec_desktop.mixes.radio import Reactions, next_tracks
from musrec_desktop.mixes.reasons import reason
from musrec_desktop.mixes.similar import more_like
from musrec_desktop.mixes.steering import Steering
from musrec_desktop.recommend.model import LIKELY
from musrec_desktop.recommend.models.best import fit_best, place
from musrec_desktop.tags.kinds import tag_kind
from tests.factories import made_up_features, made_up_model


def untagged(**chances):
    features = made_up_features(tagged=lambda _: False)
    features.built_in[:] = 0.001
    for key, chance in chances.items():
        set_chance(features, key, np.s_[:], chance)
    return features


def set_chance(features, key, rows, chance):
    features.built_in[rows, features.keys.index(key)] = chance


def strengths(features, key):
    return fit_best(features).inferred.toarray()[:, features.keys.index(key)]


def test_every_built_in_tag_has_a_kind():
    features = untagged()
    kinds = [tag_kind(key) for key in features.keys[: features.built_in.shape[1]]]
    assert len(kinds) >= 150
    assert set(kinds) == {"genre", "mood", "instrument", "voice", "era"}


def test_without_other_evidence_a_strength_is_the_chance_from_sound():
    features = untagged(reggae=0.15, rock=0.3, classical=0.6)
    features.artists[0] = 999  # who has no other track
    found = [strengths(features, key)[0] for key in ("reggae", "rock", "classical")]
    assert found == pytest.approx([0.15, 0.3, 0.6], abs=0.001)


def test_tracks_that_agree_are_surer_but_never_of_what_nobody_has_checked():
    features = untagged(reggae=0.1, classical=0.6, salsa=0.55)
    reggae, classical, salsa = (strengths(features, k)[0] for k in ("reggae", "classical", "salsa"))
    assert reggae < 0.1 and 0.62 < classical < 0.7 and salsa == pytest.approx(0.55)


def test_sound_alone_names_no_recent_decade():
    features = untagged(**{"70s": 0.5, "90s": 0.7, "00s": 0.7})
    assert [strengths(features, key).any() for key in ("70s", "90s", "00s")] == [True, False, False]


def test_a_gender_in_doubt_is_not_named():
    features = untagged(malevocalists=0.8, femalevocalists=0.2)
    set_chance(features, "malevocalists", np.s_[:4], 0.98)
    assert strengths(features, "malevocalists")[[0, 4]].tolist() == [pytest.approx(0.49, 0.01), 0]
    assert not strengths(features, "femalevocalists").any()


def test_a_near_synonym_is_listed_only_where_it_is_known():
    def listed(features):
        model = made_up_model(features)
        return {key for key, count in zip(model.keys, model.tag_counts, strict=True) if count}

    features = untagged(electronic=0.6, electronica=0.6)
    assert strengths(features, "electronica")[0] > LIKELY
    assert listed(features) & {"electronic", "electronica"} == {"electronic"}
    tags = features.tags.tolil()
    tags[0, features.keys.index("electronica")] = 1
    assert {"electronic", "electronica"} <= listed(replace(features, tags=tags.tocsr()))


def test_a_known_year_rules_out_other_decades():
    features = untagged(**{"70s": 0.5, "80s": 0.5})
    features.years[:3] = 1979, 1980, 2015
    assert (strengths(features, "70s")[:4] > 0).tolist() == [True, False, False, True]
    assert (strengths(features, "80s")[:4] > 0).tolist() == [False, True, False, True]


def test_a_track_leans_to_its_album_and_less_to_its_artist_and_stays_itself():
    features = untagged()
    features.artists[:12], features.albums[:8] = 0, 0
    features.albums[8:12] = 1
    set_chance(features, "jazz", np.s_[:7], 0.8)
    set_chance(features, "instrumental", np.s_[:7], 0.97)
    jazz = strengths(features, "jazz")
    assert jazz[0] > jazz[7] > jazz[8] > jazz[12]
    assert jazz[7] > LIKELY > strengths(features, "instrumental")[7]


def test_a_track_that_is_placed_again_keeps_its_albums_evidence():
    features = untagged()
    features.albums[:4] = 0
    set_chance(features, "jazz", np.s_[1:4], 0.4)
    fitted = fit_best(features)
    later = place(features.rows(id_array([0])), fitted.learned)
    np.testing.assert_allclose(later.inferred.toarray(), fitted.inferred[:1].toarray(), atol=1e-4)


def test_an_untagged_track_is_lent_its_albums_known_tags():
    features = made_up_features(tagged=lambda row: row < 3)
    features.sound[3] = features.sound[200]
    alone = strengths(features, "style0tag0")[3]
    features.albums[:4] = 0
    assert alone < 0.15 < 0.25 < strengths(features, "style0tag0")[3]


def test_a_reason_gives_the_telling_words():
    features = untagged(rock=0.7)
    for key in ("metal", "heavymetal", "thrashmetal", "aggressive", "intense"):
        set_chance(features, key, np.s_[:8], 0.6)
    words = reason(made_up_model(features), 0, 4).removeprefix("sounds alike: ").split(", ")
    assert "thrashmetal" in words
    assert "metal" not in words
    assert len({"aggressive", "intense"} & set(words)) == 1
    assert words[0] != "rock"


def test_regions_are_not_named_for_what_half_of_the_library_is():
    features = untagged()
    set_chance(features, "rock", np.s_[:120], 0.8)
    for style, key in enumerate(["punk", "grunge", "blues", "jazz", "house", "folk"]):
        set_chance(features, key, np.s_[40 * style : 40 * style + 40], 0.5)
    spots = np.repeat(np.linspace(0.05, 0.95, 6), 80).reshape(-1, 2)
    found, _ = regions(made_up_model(features), np.arange(240), spots, 8)
    assert {region.name for region in found} == {"punk", "grunge", "blues", "jazz", "house", "folk"}


@pytest.mark.parametrize("measure", ["energy", "vocals"])
def test_a_lullaby_leads_to_no_stomper_and_an_instrumental_to_no_song(measure):
    levels = np.where(np.arange(240) % 2, 90, 5)
    model, seeds = made_up_model(made_up_features(), **{measure: levels}), id_array([0])
    similar = more_like(model, seeds, 10, DiversityFilter(model, seeds))
    rng, no_reactions = np.random.default_rng(0), Reactions(id_array(), id_array())
    radio = next_tracks(
        model, seeds, no_reactions, DiversityFilter(model, seeds), Steering(), rng, 8
    )
    path = journey(model, 0, 38, 6, DiversityFilter(model, id_array([0, 38])))
    assert levels[[*(pick.row for pick in similar + radio), *path]].max() == 5
