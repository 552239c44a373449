import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.mixes.for_you import for_you
from musrec_desktop.mixes.playing_time import filled_in_order
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.mixes.stations import Station, plan_journey, station_playlist


@pytest.fixture(scope="module")
def recommender(varied_library):
    return recommender_for(varied_library)


def every_kind_of_mix(recommender, options):
    yield recommender.similar([1], options)
    yield station_playlist(recommender, Station("", (1,), options=options))
    yield station_playlist(recommender, Station("", tag="jazz", options=options))
    yield plan_journey(recommender, 1, 2, options)
    yield for_you(recommender, options)[0].explained(recommender)


@pytest.mark.parametrize(
    ("leaning", "field"),
    [
        ("energy", "energy"),
        ("tempo", "bpm"),
        ("mood", "valence"),
        ("vocals", "vocals"),
        ("era", "year"),
    ],
)
def test_each_leaning_moves_its_measure(recommender, leaning, field):
    def mean(direction):
        found = recommender.similar([33], RecommendOptions(length=10, **{leaning: direction}))
        return np.mean([getattr(entry.track, field) for entry in found])

    assert mean(-1) + 5 < mean(0) < mean(1) - 5


@pytest.mark.parametrize("minutes", [20, 45, 90])
def test_any_mix_can_be_given_a_length(recommender, minutes):
    for found in every_kind_of_mix(recommender, RecommendOptions(minutes=minutes)):
        assert sum(entry.track.duration for entry in found) == pytest.approx(60 * minutes, rel=0.03)


def test_any_mix_can_be_limited_by_a_query(recommender):
    for found in every_kind_of_mix(recommender, RecommendOptions(length=8, only="year:>=1990")):
        between = [entry.track for entry in found if entry.track.id > 2]
        assert len(between) >= 6 and all(track.year >= 1990 for track in between)


def test_radio_from_a_track_starts_with_it_unless_it_is_ruled_out(recommender):
    def ids(**options):
        station = Station("", (5,), options=RecommendOptions(length=6, **options))
        return [entry.track.id for entry in station_playlist(recommender, station)]

    assert ids()[0] == 5 and len(set(ids())) == 6
    assert 5 not in ids(other_artists=True) + ids(only="year:>2000")


@given(st.integers(0, 999), st.integers(10, 300))
def test_a_sorted_list_is_cut_to_a_length_near_its_start(seed, minutes):
    durations = np.random.default_rng(seed).uniform(120, 400, 500)
    kept = filled_in_order(durations, 60 * minutes)
    assert durations[kept].sum() == pytest.approx(60 * minutes, rel=0.03)
    assert kept[:-4].tolist() == list(range(len(kept)))[:-4]


def test_a_track_is_not_counted_on_to_follow_itself():
    durations = np.array([150.0, *range(280, 330)])
    assert durations[filled_in_order(durations, 300)].sum() == pytest.approx(300, rel=0.03)
