from PySide6.QtCore import QPoint, Qt

from musrec_desktop.ui.widgets.chips import LinkChip
from tests.factories import add_track


def open_first_card(user):
    user.qtbot.mouseClick(user.page.grid.viewport(), Qt.LeftButton, pos=QPoint(40, 40))


def follow(user, title):
    next(
        link for link in user.page.findChildren(LinkChip) if link.name == title and link.isVisible()
    ).click()


def test_browsing_by_album_artist_composer_disc_and_folder(open_window, empty_library, monkeypatch):
    monkeypatch.setattr("musrec_desktop.library.scan.scanning.Scan.__iter__", lambda _: iter(()))
    monkeypatch.setattr("musrec_desktop.library.analysis.analyses.ids_to_analyse", lambda *_: [])
    for disc, title in enumerate(["Dawn", "Dusk"], 1):
        fields = {"album": "Days", "album_artist": "Voss", "composer": "Abel", "disc": disc}
        add_track(empty_library, title, "Kelp", path=f"m/Days/{title}.mp3", **fields)
    add_track(empty_library, "Loose", "Kelp", path="m/Loose.mp3")
    user = open_window(empty_library)

    def arrive_at(*titles):
        user.wait(lambda: user.titles() == list(titles))

    user.go("artists")
    follow(user, "Album artists")
    arrive_at("Voss")
    open_first_card(user)
    user.arrive("album_artist")
    albums = user.page.above.grid("Albums")
    assert [card.title for card in albums.cards] == ["Days"]
    user.qtbot.mouseClick(albums.viewport(), Qt.LeftButton, pos=QPoint(40, 40))
    user.arrive("album")
    arrive_at("Dawn", "Dusk")
    assert [user.page.view.listing.note(row) for row in (0, 1)] == ["Disc 1", "Disc 2"]

    user.go("composers")
    arrive_at("Abel")
    open_first_card(user)
    arrive_at("Dawn", "Dusk")

    user.go("folders")
    arrive_at("In this folder", "Days")
    open_first_card(user)
    arrive_at("Loose")
    follow(user, "m")
    arrive_at("In this folder", "Days")
