import numpy as np
import pytest

from musrec_desktop.mixes import taste
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.similar import more_like
from musrec_desktop.recommend.links import CoListening, Links, co_occurrences
from musrec_desktop.recommend.model import Model
from musrec_desktop.recommend.models.methods import fit_embedding, place
from musrec_desktop.recommend.serialising import pack, unpack
from tests.factories import made_up_features, made_up_model

FEATURES = made_up_features(tagged=lambda row: False)  # artist a has rows 4a to 4a + 3
PLAIN = made_up_model(FEATURES)


def links(pairs):
    sources, targets = np.array(pairs).T
    return Links(sources, targets, np.ones(len(pairs), np.float32))


def scenes(artists):
    """Each style has two scenes that sound the same, whose lists name only outsiders."""
    return links([(a, 1000 + 100 * (a // 5) + other) for a in artists for other in range(30)])


def fitted(**evidence):
    embedding = fit_embedding("best", FEATURES, CoListening(PLAIN.trait("song"), **evidence))
    return unpack(0, pack(Model.of(0, PLAIN.vocabulary, PLAIN.traits[:], embedding)))


def nearest(model, row, count=6):
    seeds = np.array([row])
    diversity = DiversityFilter(model, seeds, other_artists=True)
    return np.array([pick.row for pick in more_like(model, seeds, count, diversity)])


def test_artists_that_the_library_lacks_join_those_that_it_has():
    def in_scene(model):
        return np.mean([nearest(model, row) // 20 == row // 20 for row in range(0, 240, 7)])

    assert in_scene(PLAIN) < 0.6
    assert in_scene(fitted(artists=scenes(range(60)))) > 0.95


def test_unknown_artists_are_placed_by_sound_and_keep_their_share():
    model = fitted(artists=scenes(range(0, 60, 2)))
    from_known = np.array([nearest(model, row, 10) for row in range(0, 240, 8)])
    assert np.mean(from_known // 4 % 2) > 0.4
    assert all((nearest(model, row) // 40 == row // 40).all() for row in range(4, 240, 8))


def test_sound_picks_which_of_an_artists_tracks_fits():
    model = fitted(artists=scenes(range(60)))
    best = [nearest(model, row, 1)[0] for row in range(240)]
    ranks = [
        (FEATURES.sound[found // 4 * 4 :][:4] @ sound > FEATURES.sound[found] @ sound + 1e-6).sum()
        for found, sound in zip(best, FEATURES.sound, strict=True)
    ]
    assert np.mean(ranks) < 0.5  # chance would give 1.5


def test_a_listed_song_comes_first_among_its_artists_tracks():
    artists = scenes(range(60))
    plain = nearest(fitted(artists=artists), 0, 1)[0]
    other = plain ^ 1
    assert nearest(fitted(artists=artists, songs=links([(1, other + 1)])), 0, 1)[0] == other


def test_artists_who_list_each_other_gain_more_than_one_who_is_only_listed():
    bonus = fitted(artists=links([(0, 1), (1, 0), (0, 2)])).listeners.bonus(np.array([0]))
    assert bonus[4 * 1] > bonus[4 * 2] + 0.03


def test_a_later_track_is_placed_like_the_fitted_ones():
    model, rows = fitted(artists=scenes(range(0, 60, 2))), np.array([0, 5, 200])
    later = place(FEATURES.rows(rows), model.learned).vectors
    assert later == pytest.approx(model.dense(rows), abs=0.01)


def test_evidence_about_others_changes_nothing():
    model = fitted(artists=links([(500, 501)]))
    assert np.array_equal(model.dense(np.arange(240)), PLAIN.dense(np.arange(240)))


def test_for_you_follows_the_lists_of_what_is_played():
    r = np.zeros(240, np.float32)
    r[0] = 5
    listed = taste.rankings(fitted(artists=links([(0, 7), (1, 2)])), [np.array([0])], r)[0]
    assert np.argmax(listed[4:]) // 4 + 1 == 7


@pytest.mark.parametrize("seed", range(10))
def test_playlists_and_habits_link_artists_but_shuffling_does_not(seed):
    rng = np.random.RandomState(seed)  # whose numbers are the same in every version of numpy
    # A power law. numpy's own `zipf` draws other numbers on Windows.
    artists = (rng.random_sample(20_000) ** (-1 / 0.3) % 300).astype(int) + 10
    artists[:200].reshape(10, 20)[:, 3:5] = 1, 2
    found = co_occurrences(artists, np.arange(len(artists)) // 20, np.ones(len(artists)), 300)
    assert set(found.sources) == {1, 2} and found.weights.min() > 0.6
    albums = np.repeat([1, 2], 12)
    assert not len(co_occurrences(albums, 0 * albums, np.ones(24), 300).weights)


def test_a_lone_playlist_links_its_artists():
    found = co_occurrences(np.arange(6), np.zeros(6, int), np.full(6, 3.0), 500)
    assert len(found.weights) == 30
