from musrec_desktop.library.missing import set_links
from musrec_desktop.library.stand_ins import Link
from musrec_desktop.playback.queue import PlayQueue
from tests.audio_files import sound, write_audio
from tests.systems import needs_links


@needs_links
def test_a_drive_behind_a_link_is_noticed_as_it_comes_and_goes(
    open_window, empty_library, scan, tmp_path
):
    song = write_audio(tmp_path / "drive/albums/a.mp3", sound("calm"), title="Song", artist="Band")
    (tmp_path / "music").mkdir()
    (tmp_path / "music/linked").symlink_to(song.parent)
    scan(empty_library, tmp_path / "music")
    (tmp_path / "drive").rename(tmp_path / "away")
    user = open_window(empty_library)

    def wait_for(status):
        user.wait(lambda: user.store.snapshot.catalogue.get(1).status == status)
        user.wait(lambda: user.indexing.progress is None)

    wait_for("offline")
    (tmp_path / "away").rename(tmp_path / "drive")
    wait_for("ready")
    (tmp_path / "drive").rename(tmp_path / "away")
    wait_for("offline")


def test_undo_brings_back_a_queue_with_the_stand_in_of_its_current_track(user, library):
    user.player.set_queue([1, 2])
    user.player.set_queue([3])
    library.rows("UPDATE files SET presence = 'deleted' WHERE id = 1")
    set_links(library, [Link(1, 4)])
    user.press("Ctrl+Z")
    user.wait(lambda: user.player.queue.ids == [4, 2])
    assert (user.player.track.id, user.messages) == (4, [])


def test_the_queue_takes_a_track_back_when_its_drive_returns(open_window, library):
    user = open_window(library)
    user.wait(lambda: user.indexing.progress is None)
    user.player.set_queue([3, 1, 2, 5])

    def set_presence(presence, links):
        library.rows("UPDATE files SET presence = ? WHERE id IN (1, 2)", [presence])
        set_links(library, links)
        user.store.refresh()

    set_presence("offline", [Link(1, 4), Link(2, 5)])
    user.wait(lambda: user.player.queue.ids == [3, 4, 5, 5])
    assert PlayQueue.restored(user.player.queue.saved(), 0) == user.player.queue
    set_presence("present", [])
    user.wait(lambda: user.player.queue.ids == [3, 1, 5, 5])  # 5 was queued in its own right
