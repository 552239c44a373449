import numpy as np

from musrec_desktop.recommend import parameters
from musrec_desktop.recommend.models.methods import fit_embedding, place
from tests.factories import made_up_features


def test_a_large_librarys_shorter_vectors_keep_their_dot_products(monkeypatch):
    features = made_up_features(tagged=lambda row: row % 8 < 4)
    whole = fit_embedding("best", features).vectors
    monkeypatch.setattr(parameters, "MOST_NUMBERS", 1000)
    short = fit_embedding("best", features)
    assert short.vectors.shape[1] == 96 < whole.shape[1]
    np.testing.assert_allclose(short.vectors @ short.vectors.T, whole @ whole.T, atol=0.02)
    later = place(features.rows(slice(4, 8)), short.learned).vectors
    np.testing.assert_allclose(later, short.vectors[4:8], atol=0.01)
