from musrec_desktop.core.answers import recommender_for
from musrec_desktop.core.similar_artists import similar_elsewhere
from musrec_desktop.core.snapshot import Snapshot
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.online.similar_lists import store_similar
from musrec_desktop.playlists.stored import create_playlist
from musrec_desktop.recommend.refit import refit
from tests.factories import by_title


def like(library, title):
    options = RecommendOptions(other_artists=True)
    return recommender_for(library).similar([by_title(library)[title].id], options)


def score_of(library, title, artist):
    return max(entry.score for entry in like(library, title) if entry.track.artist == artist)


def test_lists_raise_a_recommendation_and_give_its_reason(library):
    before = score_of(library, "calm song 0", "Harsh B")
    scene = {f"Outsider {number}": 50 for number in range(30)}
    store_similar(library, "Calm A", "", "last.fm", {"The HARSH B": 100, "Beat A": 2} | scene)
    store_similar(library, "Harsh B", "", "last.fm", {"Calm A": 100} | scene)
    store_similar(library, "Calm A", "calm song 0", "last.fm", {"Beat B\nBeat Song 3 (Live)": 9})
    assert score_of(library, "calm song 0", "Harsh B") > before + 0.1
    why = {entry.track.title: entry.why for entry in like(library, "calm song 0")}
    assert why["harsh song 2"] == "listeners of Calm A also play Harsh B"
    assert why["beat song 3"] == "listeners of “calm song 0” also play this"
    assert "listeners" not in why["beat song 0"]


def test_the_owners_playlists_and_sessions_count_but_are_not_called_listeners(library):
    tracks, scores = by_title(library), [score_of(library, "calm song 0", "Harsh B")]
    pair = [tracks["calm song 1"].id, tracks["harsh song 2"].id]
    create_playlist(library, "Both", pair)
    refit(library, "best")
    scores.append(score_of(library, "calm song 0", "Harsh B"))
    for day in range(9):
        for minutes, track_id in enumerate(pair):
            record_listen(library, Listen(track_id, 86_400 * day + 60 * minutes, played=True))
    scores.append(score_of(library, "calm song 0", "Harsh B"))
    assert scores[0] < scores[1] < scores[2]
    assert not any("listeners" in entry.why for entry in like(library, "calm song 0"))


def test_similar_artists_that_the_library_lacks_are_named(library):
    store_similar(library, "Calm A", "", "last.fm", {"calm b": 100, "Far": 60, "The Near": 50})
    store_similar(library, "Calm A", "", "listenbrainz", {"Various Artists": 100, "Near": 50})
    snapshot = Snapshot.unread(library).refreshed()
    assert similar_elsewhere(snapshot, "CALM A") == (
        ["The Near", "Far"],
        "ListenBrainz and Last.fm",
    )
    assert similar_elsewhere(snapshot, "Calm B").names == []
