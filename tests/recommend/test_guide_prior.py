from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.similar import more_like
from musrec_desktop.recommend.guide_features import guide_entries
from musrec_desktop.recommend.linear_algebra import widened
from musrec_desktop.recommend.model import LIKELY
from musrec_desktop.recommend.models.methods import fit_embedding, place
from musrec_desktop.tags.guide import GuideArtist
from tests.factories import made_up_features, made_up_model

METAL = ("thrash metal", "metal", "aggressive", "80s", "male vocalists", "sung in german")
STYLES = ["motown", "bebop", "zouk", "drill", "shoegaze", "tango"]  # none of them is built in
FAINTLY_HEARD = dict.fromkeys(["soul", "jazz", "hiphop", "rock", "latin"], 0.2)  # their genres


def artist(*tags, name="Somebody", similar=()):
    return GuideArtist(name, tags, similar)


def with_guide(entries, confidence=1.0, **chances):
    """Untagged features in which artist a, of rows 4a to 4a + 3, has `entries[a]`."""
    features = made_up_features(tagged=lambda _: False)
    vocabulary = {key: key for key in features.keys}
    credits = [(entries[code],) if code in entries else () for code in features.artists]
    guide, rows = guide_entries(credits, vocabulary)
    for key, chance in (FAINTLY_HEARD | chances).items():
        features.built_in[:, features.keys.index(key)] = chance
    return replace(
        features,
        tags=widened(features.tags, len(vocabulary)),
        user_labels=widened(features.user_labels, len(vocabulary)),
        guide=guide,
        guide_rows=rows,
        guide_confidence=np.float32(confidence) * (rows > 0),
        keys=list(vocabulary),
        hidden=np.zeros(len(vocabulary), bool),
    )


def metal_band(**changes):
    heard = {"metal": 0.9, "thrashmetal": 0.4, "aggressive": 0.6, "80s": 0.5}
    return with_guide({0: artist(*METAL)}, **heard | changes)


def hear(features, rows, **chances):
    for key, chance in chances.items():
        features.built_in[rows, features.keys.index(key)] = chance


def likely(model, row):
    return {key for key, strength in model.inferred_tags(row).items() if strength >= LIKELY}


@pytest.mark.parametrize("method", ["best", "dynamic-hybrid"])
def test_an_artist_gets_the_guides_tags_in_order_and_is_still_untagged(method):
    model = made_up_model(metal_band(), method)
    chances = model.guide_tags(0)
    assert chances["thrashmetal"] > chances["aggressive"] > chances["sungingerman"] > 0.4
    assert chances.keys() <= likely(model, 0)
    assert not model.tagged[0]
    assert not model.guide_tags(4)


def test_a_style_implies_its_broad_genre_less_surely():
    chances = made_up_model(with_guide({0: artist("bebop")}, jazz=0.9)).guide_tags(0)
    assert chances["bebop"] > chances["jazz"] > LIKELY


def test_a_tag_that_listeners_seldom_give_comes_later_but_stays_likely():
    entry = artist("sung in german", "male vocalists", "british")
    chances = made_up_model(with_guide({0: entry})).guide_tags(0)
    assert chances["british"] > chances["malevocalists"] > LIKELY


def test_a_name_that_is_in_doubt_counts_for_less():
    sure, guessed = (made_up_model(metal_band(confidence=one)).guide_tags(0) for one in (1, 0.5))
    assert guessed["metal"] == pytest.approx(sure["metal"] / 2)


def test_a_metal_bands_ballad_is_calm_and_its_instrumental_has_no_singer():
    features = metal_band()
    hear(features, 1, aggressive=0.02, calm=0.7)
    hear(features, 2, instrumental=0.95)
    model = made_up_model(features)
    assert likely(model, 1) & {"metal", "aggressive", "calm"} == {"metal", "calm"}
    voices = {"malevocalists", "sungingerman", "instrumental"}
    assert likely(model, 2) & voices == {"instrumental"}
    assert likely(model, 0) & voices == {"malevocalists", "sungingerman"}


def test_the_guide_overrules_a_doubtful_sound():
    features = with_guide({0: artist("reggae", "female vocalists")}, reggae=0.1, disco=0.6)
    hear(features, np.s_[:], malevocalists=0.96)
    model = made_up_model(features)
    assert likely(model, 0) == {"reggae", "femalevocalists"}
    assert likely(model, 200) >= {"disco", "malevocalists"}


def test_an_artist_or_album_that_contradicts_its_entry_is_a_namesake():
    air = artist("electronic", "downtempo", "french")
    features = with_guide(dict.fromkeys(range(3), air), electronic=0.8)
    features.artists[8:12], features.albums[8:12] = 1, 0
    hear(features, np.r_[0:4, 8:12], electronic=0.01, metal=0.9)
    hear(features, 7, electronic=0.01)  # one odd track is no namesake
    model = made_up_model(features)
    assert [bool(model.guide_tags(row)) for row in range(12)] == 4 * [False] + 4 * [True] + 4 * [
        False
    ]
    assert likely(model, 0) == {"metal"}
    assert not place(features.rows(slice(0, 1)), model.learned).guide.nnz


def test_a_track_that_awaits_analysis_is_placed_by_the_guide():
    features = with_guide({0: artist("bebop"), 30: artist("bebop"), 31: artist("drill")})
    features.sound[:4] = features.built_in[:4] = 0
    model = made_up_model(features, analysed=np.arange(240) >= 4)
    assert model.placed[0]
    assert np.argmax(model.vectors[4:] @ model.vectors[[0]][0]) // 4 + 1 == 30


def test_the_owner_and_a_known_year_outrank_the_guide():
    features = metal_band()
    rejections = np.zeros(features.tags.shape, np.float32)
    rejections[1, features.keys.index("thrashmetal")] = -1
    features.years[2], features.hidden[features.keys.index("sungingerman")] = 2015, True
    model = made_up_model(replace(features, user_labels=csr_array(rejections)))
    assert model.guide_tags(0).keys() - model.guide_tags(1).keys() == {"thrashmetal"}
    assert model.guide_tags(0).keys() - model.guide_tags(2).keys() == {"80s"}
    assert "sungingerman" not in model.inferred_tags(0)


def test_many_known_tags_outrank_the_guide():
    features = with_guide({0: artist("bebop"), 10: artist("bebop")})
    tags = features.tags.toarray()
    tags[np.r_[0:4, 80:84], -32:-2] = 0.8
    model = made_up_model(replace(features, tags=csr_array(tags)))
    assert model.guide_tags(0)["bebop"] < 0.6 < model.guide_tags(40)["bebop"]
    by_tags, by_guide = model.vectors[[80, 40]] @ model.vectors[[0]][0]
    assert by_tags > by_guide


def test_similar_artists_come_first():
    entries = {code: artist("bebop", name=f"Number {code}") for code in range(10)}
    entries[0] = entries[0]._replace(similar=("Number 7",))
    bonus = made_up_model(with_guide(entries)).listeners.bonus(np.array([0]))
    assert bonus.argmax() // 4 == 7


@pytest.mark.parametrize("method", ["best", "pseudo"])
def test_unknown_artists_learn_the_guides_styles_from_those_that_sound_alike(method):
    features = with_guide({code: artist(STYLES[code // 10]) for code in range(0, 60, 2)})
    found = fit_embedding(method, features).inferred.toarray()[:, features.keys.index("bebop")]
    assert found[44] > LIKELY > 0.15 > found[[4, 84]].max()


def test_a_country_is_never_guessed_for_others():
    model = made_up_model(with_guide({code: artist("bebop", "french") for code in range(9)}))
    assert likely(model, 36) & {"bebop", "french"} == {"bebop"}


@pytest.mark.parametrize("file_genres", [False, True])
def test_unknown_artists_keep_their_share(file_genres):
    entries = {code: artist(STYLES[code // 10], "french", "calm") for code in range(0, 60, 2)}
    features = with_guide(entries)
    tags = features.tags.toarray()
    tags[:, features.keys.index("style0tag0")] = file_genres
    model = made_up_model(replace(features, tags=csr_array(tags)))
    found = [
        pick.row
        for seeds in np.flatnonzero(features.guide_rows)[::3, None]
        for pick in more_like(model, seeds, 10, DiversityFilter(model, seeds, other_artists=True))
    ]
    assert 0.35 < np.mean(features.guide_rows[found] == 0) < 0.75
