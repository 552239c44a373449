import multiprocessing
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtGui import QIcon, QImage, QPixmapCache
from PySide6.QtWidgets import QApplication

from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.ui.state.covers import load_image_plugins, read_cover
from tests.audio_files import sound, write_audio


def load_covers_beside_icons(track, icon):
    QApplication([])
    load_image_plugins()
    sys.setswitchinterval(0.00005)  # as the window sets it
    with ThreadPoolExecutor(1) as thread:
        covers = thread.submit(lambda: [read_cover(track, 8) for _ in range(300)])
        while not covers.done():
            assert not QIcon(str(icon)).pixmap(8, 8).isNull()
            QPixmapCache.clear()
            time.sleep(0.0002)  # or this loop starves the other thread
    assert {cover.width() for cover in covers.result()} == {8}


def test_covers_and_icons_load_together_without_a_deadlock(library, scan, tmp_path):
    song = write_audio(tmp_path / "new/a.flac", sound("calm", seconds=1), title="covered")
    picture = QImage(16, 16, QImage.Format_RGB32)
    picture.fill(3)
    assert picture.save(str(song.with_name("cover.jpg"))) and picture.save(str(tmp_path / "i.png"))
    scan(library, song)
    (track,) = (track for track in all_tracks(library) if track.title == "covered")
    process = multiprocessing.get_context("spawn").Process(
        target=load_covers_beside_icons, args=[track, tmp_path / "i.png"]
    )
    process.start()
    process.join(60)
    process.kill()
    assert process.exitcode == 0
