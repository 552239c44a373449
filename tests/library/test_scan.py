import errno
import io
import os
import random
import shutil

import pytest

from musrec_desktop.core.indexer import scan_and_analyse
from musrec_desktop.editing.text_repair import repair
from musrec_desktop.history.forgetting import forget_missing
from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.library.analysis import analysing as analysis
from musrec_desktop.library.analysis import analysis_worker
from musrec_desktop.library.analysis.analyses import discard_analyses
from musrec_desktop.library.missing import missing_by_root
from musrec_desktop.library.problems import problems, retry_failed
from musrec_desktop.library.roots import add_root, all_roots, remove_root
from musrec_desktop.library.scan import metadata_worker, scanning
from musrec_desktop.library.scan.differences import start_walk
from musrec_desktop.library.stand_ins import with_stand_ins
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.metadata import reading
from musrec_desktop.runtime import workers
from musrec_desktop.runtime.workers import WorkerPool
from tests.audio_files import retag, sound, write_audio
from tests.factories import by_title, find_track
from tests.systems import folder_bytes, native, needs_links, not_on_windows


@pytest.fixture
def folder(tmp_path, music, empty_library, scan):
    """Two scanned albums that a test may change."""
    for artist in ("Calm A", "Beat A"):
        shutil.copytree(music / artist, tmp_path / "music" / artist)
    scan(empty_library, tmp_path / "music")
    return tmp_path / "music"


def state(library):
    return {track.title: (track.id, track.status) for track in all_tracks(library)}


def test_scanning_writes_nothing_and_a_rescan_reads_nothing(folder, empty_library, scan):
    def stamps():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}

    before = stamps()
    assert set(scan(empty_library)) == {"Looking for changes"}
    assert stamps() == before
    assert {track.status for track in all_tracks(empty_library)} == {"ready"}


def test_moving_renaming_and_retagging_at_once_keeps_the_track(folder, empty_library, scan):
    old = by_title(empty_library)["calm song 0"]
    record_listen(empty_library, Listen(old.id, 1, played=True))
    retag(
        (folder / "Calm A/calm0.flac").rename(folder / "Beat A/new.flac"),
        title="Renamed",
        lyrics="la" * 9000,
    )
    assert "Analysing" not in scan(empty_library)
    new = by_title(empty_library)["Renamed"]
    assert (new.id, new.plays, new.status, len(all_tracks(empty_library))) == (
        old.id,
        1,
        "ready",
        4,
    )


def test_two_files_that_swap_names_keep_their_tracks(folder, empty_library, scan):
    before = state(empty_library)
    first = folder / "Calm A/calm0.flac"
    second = folder / "Calm A/calm1.flac"
    first.rename(folder / "spare")
    second.rename(first)
    (folder / "spare").rename(second)
    assert "Analysing" not in scan(empty_library)
    assert state(empty_library) == before
    assert find_track(empty_library, first).title == "calm song 1"


def test_a_root_can_move_to_another_drive(folder, empty_library, scan, tmp_path):
    before = state(empty_library)
    shutil.copytree(folder, tmp_path / "drive", copy_function=shutil.copyfile)
    shutil.rmtree(folder)
    assert "Analysing" not in scan(empty_library, tmp_path / "drive")
    # The old folder may be a drive that is away, so the new tracks stand in for its tracks.
    moved = {
        title: (*with_stand_ins(empty_library, [one]), status)
        for title, (one, status) in before.items()
    }
    assert state(empty_library) == moved


def test_other_music_at_a_known_path_is_analysed_afresh(folder, empty_library, scan):
    write_audio(folder / "Calm A/calm0.flac", sound("harsh", 9), title="Other")
    assert scan(empty_library).count("Analysing") == 1
    assert len(all_tracks(empty_library)) == 4


def test_identical_files_are_two_tracks(folder, empty_library, scan):
    shutil.copy2(folder / "Calm A/calm0.flac", folder / "copy.flac")
    scan(empty_library)
    assert [track.title for track in all_tracks(empty_library)].count("calm song 0") == 2


@pytest.mark.parametrize("mount_point_stays", [True, False])
def test_an_unmounted_drive_deletes_nothing(
    folder, empty_library, scan, tmp_path, mount_point_stays
):
    before = state(empty_library)
    folder.rename(tmp_path / "away")
    if mount_point_stays:
        folder.mkdir()
    scan(empty_library)
    assert [track.status for track in all_tracks(empty_library)] == ["offline"] * 4
    if mount_point_stays:
        folder.rmdir()
    (tmp_path / "away").rename(folder)
    assert "Analysing" not in scan(empty_library)
    assert state(empty_library) == before


@needs_links
@pytest.mark.parametrize("mount_point_stays", [True, False])
@pytest.mark.parametrize("linked", ["", "Calm A", "Calm A/calm0.flac"])
def test_tracks_behind_a_link_to_an_absent_drive_are_offline(
    empty_library, pool, music, tmp_path, linked, mount_point_stays
):
    def statuses():
        list(scanning.Scan(empty_library, pool))
        return {track.status for track in all_tracks(empty_library) if "calm" in track.title}

    shutil.copytree(music / "Beat A", tmp_path / "music")
    shutil.copytree(music / "Calm A", tmp_path / "drive/Calm A")
    link = tmp_path / "music" / (tmp_path / "drive" / linked).name
    link.symlink_to(tmp_path / "drive" / linked)
    add_root(empty_library, tmp_path / "music")
    assert statuses() == {"pending"}
    before = state(empty_library)
    (tmp_path / "drive").rename(tmp_path / "away")
    if mount_point_stays:
        (tmp_path / "drive").mkdir()
    assert statuses() == {"offline"}
    if mount_point_stays:
        (tmp_path / "drive").rmdir()
    (tmp_path / "away").rename(tmp_path / "drive")
    assert (statuses(), state(empty_library)) == ({"pending"}, before)
    link.unlink()
    assert statuses() == set()


def test_missing_tracks_are_forgotten_only_on_request(folder, empty_library, scan):
    (folder / "Calm A/calm0.flac").unlink()
    scan(empty_library)
    assert "calm song 0" not in state(empty_library)
    assert missing_by_root(empty_library) == [(folder_bytes(folder), 0, 1)]
    assert forget_missing(empty_library, folder_bytes(folder / "Beat A")) == 0
    assert forget_missing(empty_library) == 1
    assert missing_by_root(empty_library) == []


@not_on_windows("it has no pipes among its files")
def test_loops_litter_pipes_and_overlapping_roots_add_no_tracks(
    folder, empty_library, scan, tmp_path, music
):
    before = state(empty_library)
    (folder / "Calm A/loop").symlink_to(folder)
    (folder / "twin").symlink_to(folder / "Beat A")
    (folder / "self.mp3").symlink_to(folder / "self.mp3")
    (folder / "gone.mp3").symlink_to(music / "gone.mp3")
    (folder / "._calm0.flac").write_bytes(b"resource fork")
    shutil.copytree(folder / "Beat A", folder / ".Trash-1000")
    os.mkfifo(folder / "pipe.mp3")
    scan(empty_library, folder / "Beat A", tmp_path)
    assert state(empty_library) == before
    assert len(all_roots(empty_library)) == 1
    assert [path for path, _ in problems(empty_library)] == [str(folder / "gone.mp3")]

    (folder / "...And More").symlink_to(music / "Harsh A")
    scan(empty_library)
    assert find_track(empty_library, folder / "...And More/harsh0.flac").status == "ready"


def test_excluded_folders_are_hidden_and_not_lost(folder, empty_library, scan):
    before = state(empty_library)
    empty_library.set_setting("excluded", [str(folder / "Beat A")])
    scan(empty_library)
    assert set(state(empty_library)) == {"calm song 0", "calm song 1"}
    empty_library.set_setting("excluded", [])
    scan(empty_library)
    assert state(empty_library) == before


def test_a_bad_file_is_recorded_and_left_until_it_changes(folder, empty_library, scan):
    (folder / "bad.mp3").write_text("<html>")
    assert scan(empty_library).count("Analysing") == 1
    assert problems(empty_library) == [
        (str(folder / "bad.mp3"), "The file is damaged or is not audio")
    ]
    assert "Analysing" not in scan(empty_library)
    write_audio(folder / "bad.mp3", sound("harsh"))
    scan(empty_library)
    assert problems(empty_library) == []


def test_a_file_that_outlasts_the_limit_waits_for_a_retry(folder, empty_library, scan, monkeypatch):
    discard_analyses(empty_library, [1])
    monkeypatch.setattr(workers, "SECONDS_A_FILE", 1e-6)
    with WorkerPool() as fresh:
        list(analysis.analyse_tracks(empty_library, fresh, [1]))
    monkeypatch.undo()
    assert "Analysing" not in scan(empty_library)
    ((_, reason),) = problems(empty_library)
    assert reason.startswith("Reading it took more than")
    retry_failed(empty_library)
    assert (scan(empty_library).count("Analysing"), problems(empty_library)) == (1, [])


def test_an_unreadable_folder_is_named_and_stops_nothing(folder, empty_library, monkeypatch):
    def refuse_one(path, scandir=os.scandir):
        """Permissions would not stop root, as whom CI runs."""
        if b"Beat A" in path:
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    walk = start_walk(empty_library)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse_one)
        assert [file.relative for file in walk] == [
            native(b"Calm A/calm%d.flac" % n) for n in (0, 1)
        ]
    assert walk.unreadable == {folder_bytes(folder / "Beat A"): "Permission denied"}


def test_a_file_that_is_still_growing_is_left_alone(
    folder, empty_library, scan, music, monkeypatch
):
    data = (music / "Harsh A/harsh0.flac").read_bytes()
    (folder / "new.flac").write_bytes(data[:30_000])
    monkeypatch.setattr(scanning, "SETTLING_SECONDS", 60)
    monkeypatch.setattr(scanning, "sleep", lambda _: (folder / "new.flac").write_bytes(data))
    scan(empty_library)
    assert "harsh song 0" not in state(empty_library)
    monkeypatch.undo()
    scan(empty_library)
    assert state(empty_library)["harsh song 0"][1] == "ready"


def test_a_stalled_copy_is_analysed_again_once_it_is_whole(folder, empty_library, scan):
    data = write_audio(folder / "new.flac", sound("harsh", seconds=30), layout="mono").read_bytes()
    (folder / "new.flac").write_bytes(data[: len(data) // 3])
    scan(empty_library)
    (folder / "new.flac").write_bytes(data)
    assert scan(empty_library).count("Analysing") == 1


def test_a_new_model_analyses_again_and_loses_nothing(folder, empty_library, scan, monkeypatch):
    record_listen(empty_library, Listen(1, 1, played=True))
    before = all_tracks(empty_library)
    monkeypatch.setitem(analysis.ANALYSER_VERSIONS, "network", "next")
    assert scan(empty_library).count("Analysing") == 4
    assert all_tracks(empty_library) == before


@pytest.mark.parametrize("seed", range(4))
def test_ids_follow_the_music_through_any_file_operations(
    folder, empty_library, scan, tmp_path, seed
):
    rng = random.Random(seed)
    ids = {title: track_id for title, (track_id, _) in state(empty_library).items()}
    where = {track.title: os.fsdecode(track.path) for track in all_tracks(empty_library)}
    spots = [
        *where.values(),
        *(str(parent / f"{number}.flac") for parent in (folder, tmp_path) for number in range(2)),
    ]
    for _ in range(6):
        for title in rng.choices(sorted(where), k=4):
            if rng.random() < 0.3:
                retag(where[title], comments="x" * rng.randrange(20_000))
            else:
                where[title] = shutil.move(
                    where[title], rng.choice(sorted(set(spots) - set(where.values())))
                )
        assert "Analysing" not in scan(empty_library)
        inside = {title for title, path in where.items() if path.startswith(str(folder))}
        assert state(empty_library) == {title: (ids[title], "ready") for title in inside}
        for title, track in by_title(empty_library).items():
            assert os.fsdecode(track.path) == where[title]
        assert empty_library.value("SELECT count(*) FROM tracks") == 4


def test_forgetting_a_folder_during_a_scan_leaves_no_tracks_to_the_next(
    empty_library, pool, music, tmp_path
):
    add_root(empty_library, music)
    steps = iter(scanning.Scan(empty_library, pool))
    next(steps)
    remove_root(empty_library, all_roots(empty_library)[0])
    add_root(empty_library, tmp_path)
    assert list(steps)
    assert all_tracks(empty_library) == []


@pytest.fixture
def here(monkeypatch):
    """A pool that works in this process, where faults can be made."""
    monkeypatch.setattr(WorkerPool, "_call", lambda _, call, *__: call[0](*call[1]))
    with WorkerPool() as workers:
        yield lambda library: list(scan_and_analyse(library, workers))


@pytest.mark.parametrize("known", [True, False])
def test_an_error_while_reading_names_is_not_stored_as_their_absence(
    folder, empty_library, here, monkeypatch, known
):
    class Failing(io.FileIO):
        def read(self, *_):
            if self.tell():
                raise OSError(errno.EIO, "Input/output error")
            return super().read(3)

    path = folder / "Calm A" / ("calm0.flac" if known else "new.flac")
    write_audio(path, sound("calm", 0 if known else 9), layout="mono", title="Right")
    with monkeypatch.context() as patch:
        patch.setattr(reading, "open", Failing, raising=False)
        here(empty_library)
    assert find_track(empty_library, path).title == ("calm song 0" if known else "new")
    assert problems(empty_library) == [(str(path), "Input/output error")]
    here(empty_library)
    assert (find_track(empty_library, path).title, problems(empty_library)) == ("Right", [])


def test_a_fault_in_musrec_is_logged_and_not_blamed_on_the_file(
    folder, empty_library, here, monkeypatch, caplog
):
    discard_analyses(empty_library, [1])
    with monkeypatch.context() as patch:
        patch.setattr("musrec_desktop.audio.analysis.analyse", lambda *_, **__: [][0])
        here(empty_library)
    assert "no fault of the file (IndexError" in problems(empty_library)[0].reason
    assert "Traceback" in caplog.text
    here(empty_library)
    assert problems(empty_library) == []


def test_text_is_repaired_before_the_track_is_analysed(empty_library, pool, tmp_path):
    garbled = "Кино".encode("cp1251").decode("latin-1")
    add_root(empty_library, write_audio(tmp_path / "a.mp3", sound("calm"), title=garbled))
    list(scanning.Scan(empty_library, pool))
    repair(empty_library, {1: "cp1251"})
    list(scanning.Scan(empty_library, pool))
    assert state(empty_library) == {"Кино": (1, "pending")}


def test_no_worker_is_waited_for_under_the_write_lock(empty_library, pool, tmp_path, monkeypatch):
    garbled = "Кино".encode("cp1251").decode("latin-1")
    song = write_audio(tmp_path / "music/a.mp3", sound("calm"), title=garbled)
    add_root(empty_library, song.parent)
    list(scanning.Scan(empty_library, pool))
    repair(empty_library, {1: "cp1251"})
    list(scanning.Scan(empty_library, pool))
    submit, locked = pool.submit, []

    def noting_the_lock(*call, **options):
        locked.append(empty_library.db.conn.in_transaction)
        return submit(*call, **options)

    monkeypatch.setattr(pool, "submit", noting_the_lock)
    moved = song.with_name("b.mp3")
    for change in (lambda: song.rename(moved), lambda: os.utime(moved, (9, 9))):
        change()
        list(scanning.Scan(empty_library, pool))
        assert state(empty_library) == {"Кино": (1, "pending")}
    assert locked and not any(locked)


def test_a_correction_outlasts_a_change_to_the_file(folder, empty_library, scan):
    track = by_title(empty_library)["calm song 0"]
    empty_library.rows("INSERT INTO corrections VALUES (?, 'year', 1971)", [track.id])
    retag(os.fsdecode(track.path), title="New", year=2011)
    scan(empty_library)
    assert by_title(empty_library)["New"].year == 1971


def test_reading_side_by_side_for_a_slow_disk_gives_the_same(folder, empty_library, monkeypatch):
    (folder / "Beat A" / "bad.mp3").write_bytes(b"not audio")
    tracks = all_tracks(empty_library)
    tracks.append(tracks[0]._replace(path=bytes(folder / "Beat A" / "bad.mp3")))
    singly = list(map(analysis_worker.analyse_track, tracks))
    together = analysis_worker.analyse_each(tracks)
    assert [(one.digest, one.measures, one.problem) for one in together] == [
        (one.digest, one.measures, one.problem) for one in singly
    ]
    requests = list(map(metadata_worker.ReadRequest, start_walk(empty_library)))
    singly = metadata_worker.read_metadata_of(requests)
    monkeypatch.setattr(metadata_worker, "SLOW_DISK_SECONDS", -1)
    assert metadata_worker.read_metadata_of(requests) == singly
