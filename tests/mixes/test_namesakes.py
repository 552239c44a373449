import numpy as np
import pytest
from scipy.sparse import csr_array

from musrec_desktop.mixes.diversity import DiversityFilter
from musrec_desktop.mixes.duplicates import DuplicateDetector
from musrec_desktop.recommend.traits import traits_of
from tests.factories import add_track, made_up_features, made_up_model

FEATURES = made_up_features(2, 12)


def model_of(tracks, cosine=0.0):
    """Any two of the tracks have sounds with this cosine, and unlike textures."""
    count = len(tracks)
    sound = np.sqrt(1 - cosine) * np.eye(count, 64, 1, np.float32)
    sound[:, 0] = np.sqrt(cosine)
    traits = traits_of(tracks, FEATURES.mfs[:count], sound, csr_array((count, 0)), [])
    columns = {name: traits[name][np.arange(24) % count] for name in traits.dtype.names[1:]}
    return made_up_model(FEATURES, **columns)


@pytest.mark.parametrize(
    ("title", "artist", "other", "cosine", "is_copy"),
    [
        ("I. Allegro", "Voss", {"duration": 260}, 0.95, False),
        ("I. Allegro", "Voss", {}, 0.7, False),
        ("I. Allegro", "Voss", {"composer": "Zoe Young"}, 0.95, False),
        ("I. Allegro", "Voss", {"composer": "Abel, A.", "duration": 204}, 0.9, True),
        ("Prelude in C major", "Voss", {"duration": 260}, 0.95, False),
        ("Intro", "Kelp", {"duration": 100}, 0.9, False),
        ("Untitled #2", "Kelp", {"duration": 100}, 0.9, False),
        ("Intro", "Kelp", {"title": "Intro (2011 Remaster)"}, 0.9, True),
        ("Harbour", "Kelp", {"title": "Harbour (Live)", "duration": 500}, 0.3, True),
        ("Harbour", "Kelp", {"album": "Live in Oslo", "duration": 500}, 0.3, True),
        ("Harbour", "Kelp", {"duration": 215}, 0.5, True),
        ("Harbour", "Kelp", {"duration": 500}, 0.3, False),
        ("Harbour", "Kelp", {"composer": "Zoe Young"}, 0.8, False),
        ("Harbour", "", {"duration": 203}, 0.9, True),
        ("Harbour", "", {"duration": 300}, 0.9, False),
    ],
)
def test_length_composer_and_sound_tell_namesakes_from_versions(
    empty_library, title, artist, other, cosine, is_copy
):
    fields = {"title": title, "artist": artist, "duration": 200, "composer": "Anna Abel"}
    tracks = [add_track(empty_library, **fields), add_track(empty_library, **fields | other)]
    detector = DuplicateDetector(model_of(tracks, cosine))
    detector.add(np.array([0]))
    assert detector.includes(1) == is_copy


def test_an_album_without_an_artist_is_spread_out_like_an_artist(empty_library):
    tracks = [
        add_track(empty_library, f"Tune {n}", "" if n < 12 else f"Band {n}", duration=100 + 5 * n)
        for n in range(24)
    ]
    rows = DiversityFilter(model_of(tracks), np.array([23])).take([-np.arange(24.0)], 10)
    assert rows == [0, 12, 1, *range(13, 20)]
