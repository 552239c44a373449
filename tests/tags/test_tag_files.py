import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from musrec_desktop.errors import UserError
from musrec_desktop.library.database import Library
from musrec_desktop.library.revisions import latest_revision
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.tags import tag_export, tag_import
from musrec_desktop.tags.sources import carry_imported_tags, store_tag_set
from musrec_desktop.tags.tag_export import export_tags
from musrec_desktop.tags.tag_import import import_tags
from musrec_desktop.tags.targets import targets_of
from musrec_desktop.tags.user_labels import UserLabel, hidden_names, set_hidden, set_user_labels
from tests.audio_files import retag, sound, write_audio
from tests.factories import add_track, known_tags

HEADER = "artist,title,tag,weight\n"
TRACKS = [
    ("Intro", "Kelp", {"album": "Low Tide", "genre_lines": "Rock; Folk"}),
    ("Intro", "Kelp", {"album": "Low Tide"}),
    ("Intro", "Kelp", {"album": "Live", "genre_lines": "Punk"}),
    ("=Duet", "Kelp feat. Voss", {"album": "Live", "album_artist": "Various Artists"}),
    ("Solo", "Voss", {"path": "two  spaces.mp3"}),
    ("Nameless", "", {}),
]
tracks = st.integers(0, len(TRACKS) - 1)
names = st.sampled_from(["Rock", "punk", "Hip Hop", "hiphop", "jazz; soul", "=odd", "seen live"])
tag_sets = st.tuples(
    tracks,
    st.integers(0, 6),
    st.sampled_from(["import", "last.fm", "listenbrainz"]),
    st.dictionaries(names, st.sampled_from([0, 7, 33.3, 100]), max_size=3),
)


def shelved(folder):
    library = Library.open(folder / "library.db")
    return library, [add_track(library, title, artist, **rest) for title, artist, rest in TRACKS]


def everything(library, tracks):
    user_labels = library.rows("SELECT track_id, key, accepted FROM owner_tags ORDER BY 1, 2")
    return [known_tags(library, t) for t in tracks], user_labels.fetchall(), hidden_names(library)


@settings(max_examples=25)
@given(
    st.lists(tag_sets, min_size=2, max_size=8),
    st.lists(st.tuples(tracks, names, st.booleans()), min_size=1, max_size=5),
    st.lists(names, max_size=1),
)
def test_an_export_changes_nothing_here_and_rebuilds_it_elsewhere(
    tmp_path_factory, sets, user_labels, hidden
):
    library, tracks = shelved(tmp_path_factory.mktemp("here"))
    for at, which, source, weights in sets:
        targets = targets_of(tracks[at])
        store_tag_set(library, targets[which % len(targets)], source, weights)
    set_user_labels(library, [UserLabel(tracks[at].id, *rest) for at, *rest in user_labels])
    for name in hidden:
        set_hidden(library, name, True)
    csv, revision = library.path.with_name("tags.csv"), latest_revision(library)
    export_tags(library, csv)
    import_tags(library, csv)
    assert latest_revision(library) == revision

    elsewhere, moved = shelved(tmp_path_factory.mktemp("elsewhere"))
    assert not import_tags(elsewhere, csv).left_out
    assert everything(elsewhere, moved) == everything(library, tracks)


def test_the_owners_tag_goes_to_no_namesake_when_its_track_is_absent(tmp_path, empty_library):
    library, tracks = shelved(tmp_path / "here")
    set_user_labels(library, [UserLabel(tracks[2].id, "live", True)])
    export_tags(library, tmp_path / "tags.csv")
    studio = add_track(empty_library, "Intro", "Kelp", album="Low Tide")
    assert "Left out 1 of your own" in str(import_tags(empty_library, tmp_path / "tags.csv"))
    assert "live" not in known_tags(empty_library, studio)


def test_an_edited_export_and_a_table_with_its_own_source_column_are_imports(tmp_path):
    library, tracks = shelved(tmp_path)
    csv = tmp_path / "tags.csv"
    export_tags(library, csv)
    csv.write_bytes(csv.read_bytes().replace(b"punk", b"ska"))
    import_tags(library, csv)
    assert known_tags(library, tracks[2]) == {"punk": (100, "file"), "ska": (100, "import")}
    csv.write_text("artist,title,tag,weight,source\nVoss,Solo,calm,40,owner\n")
    import_tags(library, csv)
    assert known_tags(library, tracks[4]) == {"calm": (40, "import")}


def test_a_renamed_track_keeps_its_imported_tags_and_shares_them_with_nobody(tmp_path):
    library, tracks = shelved(tmp_path)
    (tmp_path / "tags.csv").write_text(f"{HEADER}Vos,,folk,60\nVos,Air,calm,40\nVoss,,folk,30\n")
    import_tags(library, tmp_path / "tags.csv")
    old = add_track(library, "Air", "Vos")
    new = old._replace(artist_lines="Voss")
    carry_imported_tags(library, old, new)
    assert known_tags(library, new) == {"folk": (30, "import"), "calm": (40, "import")}
    assert known_tags(library, tracks[4]) == {"folk": (30, "import")}


def test_an_import_holds_one_batch_of_rows_at_a_time(empty_library, tmp_path, monkeypatch):
    monkeypatch.setattr(tag_import, "_BATCH_ROWS", 100)
    rows = "".join(f"{n // 100},{n % 100},rock,5\n" for n in range(10_000))
    (tmp_path / "tags.csv").write_text(HEADER + rows)
    import_tags(empty_library, tmp_path / "tags.csv")  # loads chardet's tables
    tracemalloc.start()
    import_tags(empty_library, tmp_path / "tags.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert empty_library.value("SELECT count(*) FROM tag_sets") == 10_000
    assert peak < 10 * len(rows)


def test_too_many_tags_for_one_name_refuse_the_whole_file(empty_library, tmp_path):
    rows = "".join(f"Kelp,,tag {number},5\n" for number in range(2001))
    (tmp_path / "tags.csv").write_text(f"{HEADER}Voss,,folk,5\n{rows}")
    with pytest.raises(UserError, match="kelp would have over 2000 tags"):
        import_tags(empty_library, tmp_path / "tags.csv")
    assert not empty_library.value("SELECT count(*) FROM tag_sets")


def test_retagging_a_file_keeps_its_imported_tags(empty_library, scan, tmp_path):
    path = write_audio(tmp_path / "music/a.flac", sound("calm"), title="Air", artist="Vos")
    scan(empty_library, path.parent)
    (tmp_path / "tags.csv").write_text(f"{HEADER}Vos,,folk,60\n")
    import_tags(empty_library, tmp_path / "tags.csv")
    retag(path, artist="Voss")
    scan(empty_library)
    (track,) = all_tracks(empty_library)
    assert (track.artist, known_tags(empty_library, track)) == ("Voss", {"folk": (60, "import")})


def test_an_export_by_workers_is_the_same(empty_library, tmp_path, monkeypatch):
    for number in range(8):
        add_track(empty_library, f"Song {number}", "Kelp", genre_lines="Rock; Folk")
    export_tags(empty_library, tmp_path / "alone.csv")
    monkeypatch.setattr(tag_export, "TRACKS_AT_A_TIME", 1)
    export_tags(empty_library, tmp_path / "shared.csv", cores=2)
    assert (tmp_path / "shared.csv").read_text().count("Kelp") == 16
    assert (tmp_path / "shared.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
