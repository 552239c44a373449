from contextlib import suppress
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab.evaluation.requests import read_requests
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.mixes.describe.lexicon import lexicon
from musrec_desktop.mixes.describe.mixing import as_limit, described_mix
from musrec_desktop.mixes.describe.parser import parse_description
from musrec_desktop.mixes.recommender import RecommendOptions


@pytest.fixture(scope="module")
def recommender(varied_library):
    return recommender_for(varied_library)


def understood(recommender, words):
    return str(parse_description(recommender, words, this=[1]))


def mix(recommender, words, **options):
    description = parse_description(recommender, words)
    return described_mix(recommender, description, RecommendOptions(**{"length": 0} | options))


def why_empty(recommender, words):
    found = mix(recommender, words)
    assert not len(found.ids)
    return found.notes


def tracks(recommender, words, **options):
    return recommender.search.catalogue.select(mix(recommender, words, **options).ids.tolist())


@pytest.mark.parametrize(
    ("words", "chips"),
    [
        ("quiet Sunday morning, no vocals, 2 hours", "calm · acoustic · no vocals · 2 h"),
        ("angry 90s guitars like this song", "angry · 90s · guitar · like this"),
        ("running at 160 BPM", "energetic · 160 BPM"),
        ("morning run", "energetic · running pace"),
        ("studying with vocals", "unobtrusive · vocals · steady"),
        ("the happiest, bounciest pop", "very happy · very upbeat · pop"),
        ("really calm, a bit dark", "very calm · a bit dark"),
        ("no rap, punk or metal, happy", "not rap · not punk · not metal · happy"),
        ("no rap, jazz", "not rap · jazz"),
        ("without vocals and calm", "no vocals · calm"),
        ("vocal-free jazz -piano", "no vocals · jazz · not piano"),
        ("not instrumental", "vocals"), ("jazz folk, no latin rock", "jazz folk · not latin rock"),
        ("1 hr 30", "1 h 30 min"), ("2 hours 90s", "90s · 2 h"),
        ("120 bpm or faster", "over 119 BPM"),
        ("3-4 minute songs", "length:3m-4m"), ("happy but not cheesy", "happy · not cheesy"),
        ("rock but not hard rock", "rock · not hard rock"),
        ("an hour and a half", "1 h 30 min"), ("forty-five minutes", "45 min"),
        ("a couple of hours", "2 h"), ("1h15", "1 h 15 min"), ("half an hour", "30 min"),
        ("20 mellow tracks", "mellow · 20 tracks"), ("songs under 3 minutes", "tracks under 3 min"),
        ("sixties and late '70s", "60s · 1976-1979"), ("between 1985 and 1995", "1985-1995"),
        ("after 1999", "since 2000"), ("120-130bpm", "120-130 BPM"),
        ("added last month", "added in the last month"),
        ("haven't heard in two years", "not played for 2 years"),
        ("the who", "The Who and similar"), ("beach house", "Beach House and similar"),
        ("like Low or earth, wind and fire", 'like Low · like "Earth, Wind & Fire"'),
        ("nature", "calm · acoustic"), ("by Nature", 'by "Nature"'), ("I feel like jazz", "jazz"),
        ("sad like karma police, 1 hour", 'sad · like "Karma Police 7" · 1 h'),
        ("jazz rating:>=4", "jazz · rating:>=4"),
    ],
)  # fmt: skip
def test_what_is_understood(recommender, words, chips):
    assert understood(recommender, words) == chips


def test_it_says_which_words_it_did_not_know_or_corrected(recommender):
    description = parse_description(recommender, "flibbertigibbet clasical like this")
    assert str(description) == "classical"
    assert description.remarks[:2] == [
        "Did not know “flibbertigibbet”.",
        "Took “clasical” for classical.",
    ]
    assert "needs a playing or named track" in description.remarks[2]


def test_chips_and_their_variants_read_back_as_themselves(recommender):
    phrases = [" ".join(words) for words in lexicon().meanings]
    descriptions = [
        parse_description(recommender, text, [1])
        for text in [*phrases, *(request.words for request in read_requests()), "like the who"]
    ]
    for description in {str(one): one for one in descriptions}.values():
        assert understood(recommender, description.reworded(None, "")) == str(description)
    criteria = [criterion for one in descriptions for criterion in one.criteria]
    for label in {label for criterion in criteria for label in criterion.variants()}:
        assert understood(recommender, label) == label


pieces = st.sampled_from(
    ["no", "like", "by", "very", "or", ",", "-", '"', "2", "0", "h", "90s", "1999", "bpm", "a",
     "jazz", "calm", "Low", "this", "rising", "songs", "year:", "played", "day", "free", "few",
     "too", "enough", "except", "is", "boring", "first", "usually", "than", "can't", "old", "fine"]
)  # fmt: skip


@given(st.lists(pieces | st.text(max_size=3), max_size=7), st.sampled_from([" ", ""]))
def test_any_words_give_a_mix_or_a_plain_error(recommender, words, gap):
    with suppress(UserError):
        ids = [track.id for track in tracks(recommender, gap.join(words))]
        assert len(ids) == len(set(ids))


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("calm", lambda track: track.energy < 45),
        ("happy, no vocals", lambda track: track.valence > 45 and track.vocals < 50),
        ("rock", lambda track: track.genre == "Hard Rock"),
        ("energetic, no rock or techno", lambda track: track.genre in ("Jazz", "Folk")),
        ("70s and 90s", lambda track: track.year // 10 in (197, 199)),
        ("160 bpm", lambda track: 152 <= track.bpm <= 168),
        ("by Beach House", lambda track: track.artist == "Beach House"),
        ("never played", lambda track: track.plays == 0),
        ("new", lambda track: track.id <= 18),
        ("forgotten", lambda track: track.plays and track.id > 12),
    ],
)
def test_every_track_fits(recommender, words, holds):
    found = tracks(recommender, words)
    assert len(found) >= 4 and all(map(holds, found))


def test_genres_take_turns_artists_are_spread_and_asking_again_varies(recommender):
    first, again, other = (tracks(recommender, "jazz and folk", seed=seed) for seed in (1, 1, 2))
    assert first == again and {track.id for track in first} != {track.id for track in other}
    assert [track.genre for track in first].count("Jazz") == 15
    artists = [track.artist for track in first]
    assert all(one != following for one, following in pairwise(artists))
    assert all(artists[at : at + 10].count(artist) <= 2 for at, artist in enumerate(artists))


@pytest.mark.parametrize("minutes", [10, 25, 45, 120, 400])
def test_a_length_is_met_within_three_percent(recommender, minutes):
    for seed in range(5):
        found = tracks(recommender, "mellow", minutes=minutes, seed=seed)
        assert sum(track.duration for track in found) == pytest.approx(60 * minutes, rel=0.03)


def test_energy_follows_the_shape_and_otherwise_flows(recommender):
    def energies(words):
        return np.array([track.energy for track in tracks(recommender, words)])

    assert np.corrcoef(energies("rising, 30 tracks"), range(30))[0, 1] > 0.95
    assert np.corrcoef(energies("jazz, winding down, 30 tracks"), range(30))[0, 1] < -0.9
    assert energies("steady, 10 tracks").std() < 15
    free = energies("60s-90s, 30 tracks")
    assert np.abs(np.diff(free)).mean() < 0.7 * np.abs(free - free[:, None]).mean()


def test_it_says_where_it_falls_short(recommender):
    assert why_empty(recommender, "jazz, 1930s") == ["No track matches “30s”."]
    assert mix(recommender, "by Low, 3 hours").notes[0].startswith("It has only 4 tracks")
    assert "looser fit" in mix(recommender, "jazz, 5 hours").notes[0]
    assert mix(recommender, "banjo").notes == ["No track is clearly banjo."]
    assert mix(recommender, "modern, 60s").notes == ["No track is clearly modern."]
    assert why_empty(recommender, "jazz, 1 min") == ["No track that fits is as short as that."]
    with pytest.raises(UserError, match="to 24 hours"):
        mix(recommender, "500 hours")


def test_a_radio_from_a_mix_keeps_its_limits(recommender):
    limit = as_limit(parse_description(recommender, "calm 70s or 90s, no vocals, no rock"))
    catalogue = recommender.search.catalogue
    kept = list(catalogue.at(np.flatnonzero(recommender.search(limit))))
    assert {track.year // 10 for track in kept} == {197, 199}
    assert all(track.vocals < 50 and track.genre != "Hard Rock" for track in kept)


def test_it_favours_what_the_owner_loves_and_leaves_out_the_banned(varied_library, tmp_path):
    varied_library.back_up(tmp_path / "copy.db")
    library = Library.open(tmp_path / "copy.db")
    library.db.execute("UPDATE tracks SET own_opinion = (id % 8 = 0) - (id % 8 = 4)")
    recommender = recommender_for(library)
    found = [t for seed in range(10) for t in tracks(recommender, "techno, 5 tracks", seed=seed)]
    assert {track.opinion for track in found} == {1}
    found = [t for seed in range(10) for t in tracks(recommender, "10 tracks", seed=seed)]
    assert np.mean([track.opinion for track in found]) > 2 * 20 / 140
