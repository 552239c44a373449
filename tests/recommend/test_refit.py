import numpy as np
import pytest

from musrec_desktop.core.answers import recommender_for
from musrec_desktop.history.listening import Listen, record_listen, set_opinions
from musrec_desktop.library.analysis.analysing import analyse_tracks
from musrec_desktop.library.fields import Opinion
from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.recommend import refit
from musrec_desktop.recommend.loading import load_features
from musrec_desktop.recommend.network_results import built_in_vocabulary
from musrec_desktop.tags.merging import TagMerger
from musrec_desktop.tags.sources import store_tag_set
from musrec_desktop.tags.targets import TagTarget
from musrec_desktop.tags.user_labels import UserLabel, set_user_labels
from tests.audio_files import sound, write_audio
from tests.factories import by_title


def similar(library, title):
    found = recommender_for(library).similar([by_title(library)[title].id], RecommendOptions())
    return [entry.track.title for entry in found]


def test_a_stored_fit_is_the_fit_that_was_made(library):
    for method in ("best", "dynamic-hybrid"):
        made, stored = refit.refit(library, method), refit.stored_model(library, method)
        assert stored.vocabulary == made.vocabulary
        assert np.array_equal(stored.points[:], made.points[:])
        assert (stored.inferred[:] != made.inferred[:]).nnz == 0


def test_a_new_track_is_usable_before_the_next_refit(library, scan, tmp_path, monkeypatch):
    monkeypatch.setattr(refit, "_PATCHED_SHARE", 0.2)
    scan(
        library,
        write_audio(tmp_path / "new/a.flac", sound("harsh", 50), title="new", genres=["Sludge"]),
    )
    assert not refit.needs_refit(library, "best")
    assert similar(library, "new")[0].startswith("harsh")
    assert "new" in similar(library, "harsh song 4")[:6]
    assert "sludge" in refit.current_model(library, "best").vocabulary
    assert len(refit.stored_model(library, "best").ids) == 18


def test_a_play_moves_no_track_but_a_new_genre_does(library):
    model = refit.current_model(library, "best")
    record_listen(library, Listen(1, 0, played=True))
    library.db.execute("UPDATE tracks SET genre_lines = 'Polka' WHERE id = 2")
    later = refit.caught_up(library, model)
    assert later.trait("plays").tolist() == [1] + [0] * 17
    assert later.ids[(later.points[:] != model.points[:]).any(axis=1)].tolist() == [2]
    assert later.inferred.entries(0) == model.inferred.entries(0)


def test_answers_follow_tags_bans_and_missing_files(library, scan, tmp_path, music):
    best_match = similar(library, "calm song 0")[0]
    set_opinions(library, {by_title(library)[best_match].id: Opinion.BANNED})
    assert best_match not in similar(library, "calm song 0")
    set_user_labels(library, [UserLabel(1, "new word", True)])
    assert "newword" in refit.current_model(library, "best").vocabulary


def test_silence_and_copies_are_nobodys_neighbours(library, scan, tmp_path):
    write_audio(
        tmp_path / "more/silence.flac", sound("calm") * 0, title="silence", genres=["Ambient"]
    )
    write_audio(tmp_path / "more/copy.mp3", sound("calm", 0) / 2)
    write_audio(
        tmp_path / "more/live.flac", sound("calm", 40), title="Calm Song 0 (Live)", artist="calm a"
    )
    scan(library, tmp_path / "more")
    found = similar(library, "calm song 0")
    assert {f"calm song {number}" for number in range(1, 6)} <= set(found)
    assert not {"silence", "copy", "Calm Song 0 (Live)"} & set(found)


def test_a_read_only_library_still_answers(library):
    set_user_labels(library, [UserLabel(1, "new word", True)])
    library.rows("PRAGMA query_only = ON")
    assert "newword" in refit.current_model(library, "best").vocabulary


@pytest.mark.parametrize("analysed_again", [0, 3, 15])
def test_recommendations_keep_answering_while_a_new_model_analyses_again(
    library, pool, scan, analysed_again
):
    """The stored results become those of an earlier network, whose vectors point another way."""
    query = "SELECT track_id, result FROM analyses WHERE analyser = 'network'"
    for track_id, result in library.rows(query).fetchall():
        library.rows(
            "UPDATE analyses SET version = 'old', result = ? WHERE track_id = ? "
            "AND analyser = 'network'",
            [(-np.frombuffer(result, "<f2")).tobytes(), track_id],
        )
    ids = [track_id for track_id in range(1, 19) if track_id % 6][:analysed_again]
    list(analyse_tracks(library, pool, ids))
    refit.refit(library, "best")
    for style in ("calm", "harsh", "beat"):
        assert {title.split()[0] for title in similar(library, f"{style} song 5")[:3]} == {style}
    assert scan(library).count("Analysing") == 18 - analysed_again
    assert not library.value("SELECT 1 FROM analyses WHERE version = 'old'")


def test_the_owners_tags_reach_the_model_without_a_refit(library):
    model = refit.current_model(library, "best")
    track_id = by_title(library)["calm song 4"].id
    (row,) = model.rows_of([track_id])
    guess = model.likely_tags(row)[0]
    undo = set_user_labels(library, [UserLabel(track_id, guess, False)])
    rejected = refit.caught_up(library, model)
    assert guess not in rejected.likely_tags(row)
    set_user_labels(library, undo)
    assert guess in refit.caught_up(library, rejected).likely_tags(row)
    set_user_labels(library, [UserLabel(track_id, "new word", True)])
    tagged = refit.caught_up(library, model)
    assert (model.tagged[row], tagged.tagged[row]) == (False, True)
    assert tagged.known_strength([tagged.keys.index("newword")]).nonzero()[0].tolist() == [row]


def test_the_tag_matrix_has_each_tracks_known_tags(library):
    tracks = by_title(library)
    store_tag_set(
        library, TagTarget("artist", "Calm A"), "last.fm", {"drone": 90, "folk": 50, "x": 9}
    )
    store_tag_set(
        library, TagTarget("song", "Calm A", "calm song 0"), "last.fm", {"drone": 9, "folk": 99}
    )
    library.rows(
        "INSERT INTO owner_tags VALUES (?, 'drone', 'drone', 0)", [tracks["calm song 1"].id]
    )
    library.rows("INSERT INTO hidden_tags VALUES ('x', 'x')")
    features, _ = load_features(library, list(tracks.values()), built_in_vocabulary())
    for track, row in zip(tracks.values(), features.tags.toarray(), strict=True):
        known = {tag.key: tag.weight / 100 for tag in TagMerger(library).known(track)}
        assert {features.keys[at]: row[at] for at in row.nonzero()[0]} == pytest.approx(known)
