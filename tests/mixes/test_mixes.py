from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.mixes import taste
from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.journey import journey
from musrec_desktop.mixes.map_layout import lay_out, place_beside, regions
from musrec_desktop.mixes.radio import Reactions, next_tracks
from musrec_desktop.mixes.similar import more_like
from musrec_desktop.mixes.steering import Steering
from musrec_desktop.recommend.features import ContentType
from musrec_desktop.recommend.linear_algebra import unit
from tests.factories import made_up_features, made_up_model

EVIDENCE = made_up_features()
NONE = np.empty(0, np.int64)


def mix_from(model, seeds, **rules):
    diversity = DiversityFilter(model, np.array(seeds), **rules)
    diversity.rule_out(np.array(seeds))
    return diversity


def similar(model, seeds, count=20, steering=None, **rules):
    return [
        pick.row
        for pick in more_like(
            model, np.array(seeds), count, mix_from(model, seeds, **rules), steering
        )
    ]


@given(st.integers(0, 10**6), st.integers(8, 40))
def test_the_mix_rules_hold_for_any_library(seed, artist_count):
    rng = np.random.default_rng(seed)
    artists = rng.integers(artist_count, size=240)
    songs = rng.integers(150, size=240)
    playable = rng.random(240) < 0.8
    rows = similar(
        made_up_model(EVIDENCE, "mfs", artist=artists, song=songs, playable=playable), [0], 30
    )
    assert len(set(songs[[0, *rows]])) == 31
    assert playable[rows].all()
    assert all(first != second for first, second in pairwise(artists[rows]))
    assert all(max(Counter(artists[rows[start : start + 10]]).values()) <= 2 for start in range(21))


def test_the_rules_on_artists_bend_only_when_there_is_no_choice():
    assert len(similar(made_up_model(EVIDENCE, artist=7), [0])) == 20
    assert similar(made_up_model(EVIDENCE, artist=7), [0], other_artists=True) == []


@pytest.mark.parametrize(
    "kind", [ContentType.CHRISTMAS, ContentType.SPOKEN, ContentType.LONG, ContentType.SHORT]
)
def test_special_kinds_come_only_from_their_own_seeds_or_in_season(kind):
    model = made_up_model(EVIDENCE, kind=np.arange(240) % 2 * kind.value)
    parities = lambda *seeds, **rules: {row % 2 for row in similar(model, seeds, **rules)}  # noqa: E731
    assert (parities(0), parities(1), parities(0, in_season=kind)) == ({0}, {0, 1}, {0, 1})


def test_a_mixed_seed_gives_some_of_each_kind():
    assert Counter(
        row // 40 for row in similar(made_up_model(EVIDENCE), [0, 1, 2, 3, 4, 200], 10)
    ) == {0: 5, 5: 5}


def test_steering_pushes_towards_and_away():
    model = made_up_model(EVIDENCE, plays=np.arange(240) % 2 * 20)
    styles = lambda steering: Counter(row // 40 for row in similar(model, [0], 60, steering))  # noqa: E731
    runner_up = styles(None).most_common(2)[1][0]
    column = model.keys.index(f"style{runner_up}tag0")
    assert styles(Steering(tags={column: -1}))[runner_up] == 0
    assert styles(Steering(away_from=np.array([40 * runner_up])))[runner_up] == 0
    last = next(style for style in range(6) if style not in styles(None))
    assert styles(Steering(tags={model.keys.index(f"style{last}tag0"): 1}))[last] > 10
    for familiarity, parity in ((1, 1), (-1, 0)):
        assert {row % 2 for row in similar(model, [0], 10, Steering(familiarity=familiarity))} == {
            parity
        }


def test_radio_stays_near_its_seed_and_heeds_skips():
    model = made_up_model(made_up_features(each=120, tagged=lambda _: False))

    def radio(played, skipped=NONE, count=1):
        diversity = mix_from(model, [0])
        diversity.follow(np.array(played, np.int64))
        found = next_tracks(
            model,
            np.array([0]),
            Reactions(NONE, skipped),
            diversity,
            Steering(),
            np.random.default_rng(0),
            count,
        )
        return [pick.row for pick in found]

    played = []
    for _ in range(50):
        played += radio(played)
    assert len(set(played)) == 50
    assert max(played) < 120
    skipped = np.array(played[:1])
    likeness = lambda rows: np.mean(model.points[rows] @ model.points[skipped][0])  # noqa: E731
    assert likeness(radio(played[:1], skipped, 10)) < likeness(radio(played[:1], count=10))


def test_a_journey_takes_small_steps():
    features = made_up_features(tagged=lambda _: False)
    angles = np.random.default_rng(0).permutation(np.linspace(0, 2 * np.pi, 240))
    features.sound[:] = 0
    features.sound[:, 0], features.sound[:, 1] = np.cos(angles), np.sin(angles)
    model, ends = (
        made_up_model(features),
        [int(np.abs(angles - angle).argmin()) for angle in (0, 2.4)],
    )
    rows = journey(model, *ends, 10, mix_from(model, ends))
    points = unit(model.points[rows])
    assert (len(set(rows)), [rows[0], rows[-1]]) == (10, ends)
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() < 0.25 * np.linalg.norm(
        points[0] - points[-1]
    )


def test_a_journey_goes_round_a_gap():
    features = made_up_features(each=400, tagged=lambda _: False)
    along = np.linspace(0, 1.45 * np.pi, 2400)  # the short way between its ends is empty
    features.sound[:] = 0
    features.sound[:, 0], features.sound[:, 1] = np.cos(along), np.sin(along)
    model, ends = made_up_model(features), [0, 2399]
    points = unit(model.points[journey(model, *ends, 12, mix_from(model, ends))])
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert steps.max() < 0.5 * np.linalg.norm(points[0] - points[-1])


def test_the_listener_vector_ranks_unplayed_tracks_by_likes_and_dislikes():
    model, heard = made_up_model(EVIDENCE), np.array([0, 1, 40, 41])
    r = taste.strength(
        *np.array([[5, 0, 0, 0], [0, 0, 6, 0], [0, 1, 0, 0], [0, 0, 0, 0.2]], np.float32)
    )
    scores = model.points @ taste.listener_vector(model, heard, r)
    assert (r > 0).tolist() == [True, True, False, False]
    assert scores[2:40].min() > scores[40:].max()


def test_the_map_keeps_styles_together_and_names_them():
    model, old = made_up_model(EVIDENCE), np.arange(240) % 10 > 0
    spots = np.zeros((240, 2), np.float32)
    spots[old] = lay_out(model.points[old])
    spots[~old] = place_beside(model.points[~old], model.points[old], spots[old])
    distances = np.linalg.norm(spots[:, None] - spots, axis=2) + np.eye(240)
    assert (distances.argmin(axis=1) // 40 == np.arange(240) // 40).all()
    found, region_of = regions(model, np.arange(240), spots, 10)
    assert [found[region].name[:6] for region in region_of] == [
        f"style{row // 40}" for row in range(240)
    ]
