import multiprocessing
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmapCache
from PySide6.QtWidgets import QApplication

from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.ui.state.covers import load_image_plugins, read_cover
from musrec_desktop.ui.widgets import theme
from musrec_desktop.ui.widgets.artwork import Artwork
from musrec_desktop.ui.widgets.placeholder import initials, placeholder
from tests.audio_files import sound, write_audio
from tests.factories import add_track


def load_covers_beside_icons(library, track, icon):
    QApplication([])
    load_image_plugins()
    sys.setswitchinterval(0.00005)  # as the window sets it
    with ThreadPoolExecutor(1) as thread:
        covers = thread.submit(lambda: [read_cover(library, track, 8) for _ in range(300)])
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
        target=load_covers_beside_icons, args=[library, track, tmp_path / "i.png"]
    )
    process.start()
    process.join(60)
    process.kill()
    assert process.exitcode == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("The Dark Side of the Moon", "DS"),
        ("Simon & Garfunkel", "SG"),
        ("Kind of Blue", "KB"),
        ("(What's the Story) Morning Glory?", "WS"),
        ("1989", "19"),
        ("björk", "Bj"),
        ("The The", "Th"),
        ("椎名林檎", "椎"),
        ("!!!", "!!"),
    ],
)
def test_initials(name, expected):
    assert initials(name) == expected


@pytest.mark.usefixtures("_themed")
def test_a_placeholder_keeps_its_pattern_in_the_dark():
    def edges(seed):
        image = placeholder(seed, 48, name=".", icon="")
        channels = np.frombuffer(bytes(image.constBits()), np.uint8).reshape(48, 48, 4).astype(int)
        return np.abs(np.diff(channels, axis=0)).max(axis=2).ravel()

    seeds = [f"album {number}" for number in range(40)]
    theme.choose("dark")
    dark = list(map(edges, seeds))
    theme.choose("system")
    for light, other in zip(map(edges, seeds), dark, strict=True):
        assert np.corrcoef(light, other)[0, 1] > 0.7


def test_albums_and_artists_without_covers_each_look_their_own(open_window, library):
    for artist in ("Queen", "ABBA"):
        for number in (1, 2):
            path = f"{artist}/{number}.mp3"
            add_track(library, f"Hit {number}", artist, album="Greatest Hits", path=path)
    user = open_window(library)

    def pixels(artwork):
        image = QImage(64, 64, QImage.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            user.window.context.covers.draw(painter, image.rect(), artwork)
        return np.frombuffer(bytes(image.constBits()), np.uint8).astype(int)

    for page in ("artists", "albums"):
        user.go(page)
        cards = user.page.grid.cards
        assert len(cards) == 11

        def all_differ(cards=cards):
            pairs = combinations([pixels(card.artwork) for card in cards], 2)
            return all(np.abs(one - other).mean() > 3 for one, other in pairs)

        user.wait(all_differ)
    hits = next(card for card in cards if card.title == "Greatest Hits")
    user.wait(lambda: (pixels(hits.artwork) == pixels(Artwork((hits.ids[1],)))).all())
