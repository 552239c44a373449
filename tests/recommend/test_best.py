from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.mixes.reasons import reason
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.models.best import fit_best, place
from musrec_desktop.recommend.models.tag_trust import trust, trusted_tags
from tests.factories import made_up_features, made_up_model


def with_cells(features, field, rows, key, value):
    matrix = getattr(features, field).toarray()
    matrix[rows, features.keys.index(key)] = value
    return replace(features, **{field: csr_array(matrix)})


def strengths(features, key):
    return fit_best(features).inferred.toarray()[:, features.keys.index(key)]


def test_untagged_tracks_learn_this_librarys_tags_from_sound():
    found = strengths(made_up_features(tagged=lambda row: row % 8 < 4), "style1tag0")
    assert found[40:80].min() > 0.3
    assert np.delete(found, np.s_[40:80]).max() < 0.2


def test_a_track_never_learns_from_itself_or_its_artist():
    features = made_up_features(tagged=lambda row: row < 4)
    found = strengths(features, "style0tag0")
    assert found[:4].max() == 0 < found[4:40].min()


def test_a_lone_genre_is_trusted_less_than_thirty_tags():
    lone, rich = trust(csr_array(np.array([[1] + [0] * 29, np.linspace(1, 0.05, 30)], np.float32)))
    assert lone < 0.4 < 0.85 < rich


def test_an_artists_tags_do_not_make_its_ballads_and_rockers_identical():
    features = made_up_features()
    tags, artists = features.tags.toarray(), features.artists.copy()
    tags[[1, 40]], artists[40] = tags[0], 0
    vectors = fit_best(replace(features, tags=csr_array(tags), artists=artists)).vectors
    assert vectors[0] @ vectors[1] > 1.05 * (vectors[0] @ vectors[40])


def test_untagged_tracks_neither_flood_the_results_nor_vanish():
    vectors = fit_best(made_up_features(tagged=lambda row: row % 8 < 4)).vectors
    nearest = np.argsort(9 * np.eye(240) - vectors @ vectors.T)[:, :10]
    assert 0.3 < np.mean(nearest[np.arange(240) % 8 < 4] % 8 >= 4) < 0.6
    assert np.bincount(nearest.ravel()).max() <= 40


def test_near_years_are_nearer():
    features = made_up_features(tagged=lambda _: False)
    features.sound[1:3], features.years[:3] = features.sound[3], [1970, 1972, 2015]
    vectors = fit_best(features).vectors
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_ten_tracks_teach_a_tag_and_rejections_unteach_it():
    features = made_up_features(tagged=lambda _: False)
    features = with_cells(
        with_cells(features, "tags", np.s_[:10], "style5tag4", 1),
        "user_labels",
        np.s_[:10],
        "style5tag4",
        1,
    )
    found = strengths(features, "style5tag4")
    assert np.median(found[10:40]) > 0.5
    assert found[40:].max() < 0.2

    features.built_in[:, 0] = 0.8
    found = strengths(
        with_cells(features, "user_labels", np.s_[40:45], features.keys[0], -1), features.keys[0]
    )
    assert found[40:45].max() == 0
    assert np.median(found[45:80]) < 0.5 < found[80:].min()


def test_black_metal_on_a_folk_singer_is_doubted_unless_the_owner_says_so():
    features = made_up_features(tagged=lambda _: False)
    features.keys[-2:] = "blackmetal", "british"
    features.built_in[[0, 2]] = [
        0.5 if key in ("folk", "country") else 0.002
        for key in features.keys[: features.built_in.shape[1]]
    ]
    features.built_in[1] = [
        0.5 if "metal" in key or key == "hardcore" else 0.002
        for key in features.keys[: features.built_in.shape[1]]
    ]
    features = with_cells(
        with_cells(features, "tags", np.s_[:3], "blackmetal", 1), "user_labels", 2, "blackmetal", 1
    )
    folk, metal, insisted = trusted_tags(features).toarray()[:3, -2]
    assert folk < 0.3
    assert metal == insisted == pytest.approx(1)


def test_placing_a_track_later_puts_it_where_the_fit_would():
    features = made_up_features(tagged=lambda row: row % 8 < 4)
    embedding, rows = fit_best(features), np.array([5, 100, 0])
    later, fitted = place(features.rows(rows), embedding.learned).vectors, embedding.vectors[rows]
    np.testing.assert_allclose(later[:2], fitted[:2], atol=1e-5)
    assert unit(later[2]) @ unit(fitted[2]) > 0.99  # the fit leaves out a tagged track's artist


def test_reasons_say_both_only_of_known_tags():
    model = made_up_model(made_up_features(tagged=lambda row: row % 8 < 4))
    assert reason(model, 0, 8).startswith("both style0tag")
    assert reason(model, 0, 4).startswith("sounds alike: style0tag")
    assert "style" not in reason(model, 0, 48)
