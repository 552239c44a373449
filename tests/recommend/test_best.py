from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.recommend.belief import believed_tags, trust
from musrec_desktop.recommend.best import fit_best, place
from musrec_desktop.recommend.linear import unit
from musrec_desktop.recommend.reasons import reason
from tests.shelves import made_up_evidence, made_up_fit


def with_cells(evidence, field, rows, key, value):
    matrix = getattr(evidence, field).toarray()
    matrix[rows, evidence.keys.index(key)] = value
    return replace(evidence, **{field: csr_array(matrix)})


def strengths(evidence, key):
    return fit_best(evidence).inferred.toarray()[:, evidence.keys.index(key)]


def test_untagged_tracks_learn_this_librarys_tags_from_sound():
    found = strengths(made_up_evidence(tagged=lambda row: row % 8 < 4), "style1tag0")
    assert found[40:80].min() > 0.3
    assert np.delete(found, np.s_[40:80]).max() < 0.2


def test_a_track_never_learns_from_itself_or_its_artist():
    evidence = made_up_evidence(tagged=lambda row: row < 4)
    found = strengths(evidence, "style0tag0")
    assert found[:4].max() == 0 < found[4:40].min()


def test_a_lone_genre_is_trusted_less_than_thirty_tags():
    lone, rich = trust(csr_array(np.array([[1] + [0] * 29, np.linspace(1, 0.05, 30)], np.float32)))
    assert lone < 0.4 < 0.85 < rich


def test_an_artists_tags_do_not_make_its_ballads_and_rockers_identical():
    evidence = made_up_evidence()
    tags, artists = evidence.tags.toarray(), evidence.artists.copy()
    tags[[1, 40]], artists[40] = tags[0], 0
    vectors = fit_best(replace(evidence, tags=csr_array(tags), artists=artists)).vectors
    assert vectors[0] @ vectors[1] > 1.05 * (vectors[0] @ vectors[40])


def test_untagged_tracks_neither_flood_the_results_nor_vanish():
    vectors = fit_best(made_up_evidence(tagged=lambda row: row % 8 < 4)).vectors
    nearest = np.argsort(9 * np.eye(240) - vectors @ vectors.T)[:, :10]
    assert 0.3 < np.mean(nearest[np.arange(240) % 8 < 4] % 8 >= 4) < 0.6
    assert np.bincount(nearest.ravel()).max() <= 40


def test_near_years_are_nearer():
    evidence = made_up_evidence(tagged=lambda _: False)
    evidence.sound[1:3], evidence.years[:3] = evidence.sound[3], [1970, 1972, 2015]
    vectors = fit_best(evidence).vectors
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2]


def test_ten_tracks_teach_a_tag_and_rejections_unteach_it():
    evidence = made_up_evidence(tagged=lambda _: False)
    evidence = with_cells(
        with_cells(evidence, "tags", np.s_[:10], "style5tag4", 1),
        "verdicts",
        np.s_[:10],
        "style5tag4",
        1,
    )
    found = strengths(evidence, "style5tag4")
    assert np.median(found[10:40]) > 0.5
    assert found[40:].max() < 0.2

    evidence.built_in[:, 0] = 0.8
    found = strengths(
        with_cells(evidence, "verdicts", np.s_[40:45], evidence.keys[0], -1), evidence.keys[0]
    )
    assert found[40:45].max() == 0
    assert np.median(found[45:80]) < 0.5 < found[80:].min()


def test_metalcore_on_a_folk_singer_is_doubted_unless_the_owner_says_so():
    evidence = made_up_evidence(tagged=lambda _: False)
    evidence.keys[-2:] = "metalcore", "british"
    evidence.built_in[[0, 2]] = [
        0.5 if key in ("folk", "country") else 0.002
        for key in evidence.keys[: evidence.built_in.shape[1]]
    ]
    evidence.built_in[1] = [
        0.5 if "metal" in key or key == "hardcore" else 0.002
        for key in evidence.keys[: evidence.built_in.shape[1]]
    ]
    evidence = with_cells(
        with_cells(evidence, "tags", np.s_[:3], "metalcore", 1), "verdicts", 2, "metalcore", 1
    )
    folk, metal, insisted = believed_tags(evidence).toarray()[:3, -2]
    assert folk < 0.3
    assert metal == insisted == pytest.approx(1)


def test_placing_a_track_later_puts_it_where_the_fit_would():
    evidence = made_up_evidence(tagged=lambda row: row % 8 < 4)
    space, rows = fit_best(evidence), np.array([5, 100, 0])
    later, fitted = place(evidence.rows(rows), space.learned).vectors, space.vectors[rows]
    np.testing.assert_allclose(later[:2], fitted[:2], atol=1e-5)
    assert unit(later[2]) @ unit(fitted[2]) > 0.99  # the fit leaves out a tagged track's artist


def test_reasons_say_both_only_of_known_tags():
    fit = made_up_fit(made_up_evidence(tagged=lambda row: row % 8 < 4))
    assert reason(fit, 0, 8).startswith("both style0tag")
    assert reason(fit, 0, 4).startswith("sounds alike: style0tag")
    assert "style" not in reason(fit, 0, 48)
