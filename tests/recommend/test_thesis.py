import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.method_names import METHODS
from musrec_desktop.recommend.models import thesis
from tests.factories import made_up_features, made_up_model


def test_pseudo_tags_weigh_neighbours_by_rank():
    tags = csr_array(np.array([[0, 0], [1, 0], [0.5, 1]], np.float32))
    p = thesis.pseudo_tags(np.array([[1, 2, -1, -1]]), tags, thesis.rank_weights(4))
    assert p.toarray()[0] == pytest.approx(np.array([1 + 0.75 * 0.5, 0.75]) / 1.75)


def test_a_track_is_not_its_own_neighbour():
    sound = unit(np.random.default_rng(0).standard_normal((5, 3)).astype(np.float32))
    nearest = thesis.nearest_tagged(sound, slice(1, 3), np.array([0, 1, 2]))
    assert [sorted(row) for row in nearest.tolist()] == [[-1, 0, 2], [-1, 0, 1]]


@pytest.mark.parametrize(("tag_count", "kept", "a"), [(34, 60, 0.25), (65, 30, 0.1)])
def test_the_hybrid_passes_through_the_thesis_points(tag_count, kept, a):
    p, t = np.zeros((2, 1, 200), np.float32)
    p[0, :100], t[0, 100 : 100 + tag_count] = np.linspace(1, 0.5, 100), 1
    h = thesis.dynamic_hybrid(csr_array(p), csr_array(t)).toarray()[0]
    assert np.flatnonzero(h[:100]).tolist() == list(range(kept))
    assert np.linalg.norm(h[:100]) / np.linalg.norm(h[100:]) == pytest.approx(a / (1 - a), rel=1e-4)


def test_concat_lsa_agrees_with_a_full_svd():
    features = made_up_features()
    s = np.hstack([unit(features.mfs), unit(features.tags.toarray())])
    u, sigma, _ = np.linalg.svd(s, full_matrices=False)
    exact = unit((u * sigma)[:, :6])
    fast = thesis.concat_lsa(features.mfs, features.tags, concepts=6)
    np.testing.assert_allclose(fast @ fast.T, exact @ exact.T, atol=2e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("tagged", [lambda _: False, lambda row: row % 8 < 4, lambda _: True])
def test_every_method_finds_a_tracks_own_style_with_or_without_tags(method, tagged):
    model = made_up_model(made_up_features(tagged=tagged), method)
    vectors = model.dense(np.arange(240))
    similarity = vectors @ vectors.T - 9 * np.eye(240)
    assert np.mean(similarity.argmax(axis=1) // 40 == np.arange(240) // 40) > 0.95
