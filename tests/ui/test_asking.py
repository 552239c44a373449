from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton

from musrec_desktop.mixes.recommender import RecommendOptions
from musrec_desktop.ui.listings.home import home


def kinds(user):
    return {title.split()[0] for title in user.titles()}


def click(user, within, text):
    next(one for one in within.findChildren(QPushButton) if one.text() == text).click()


def accept(user, dialog):
    user.wait(dialog.accept_button.isEnabled)
    dialog.accept_button.click()


def test_describing_a_mix_adjusting_its_chips_and_keeping_it(user):
    bar = user.page.describe
    chips = lambda: {chip.name: chip for chip in bar.chips.widgets}  # noqa: E731
    user.press("Ctrl+D")
    user.wait(bar.box.hasFocus)
    click(user, bar.moods, "Calm")
    user.wait(lambda: "calm" in chips() and user.titles())
    assert "harsh" not in kinds(user)

    bar.box.setText("by Harsh A, zzz, 2 tracks")
    user.qtbot.keyClick(bar.box, Qt.Key_Return)
    user.wait(lambda: kinds(user) == {"harsh"})
    assert list(chips()) == ["by Harsh A", "2 tracks", "Energy shape…"]
    assert bar.remarks.text() == "Did not know “zzz”."

    chips()["by Harsh A"].click()
    user.choose("not by Harsh A", menu := QApplication.activePopupWidget())
    menu.close()
    user.wait(lambda: "not by Harsh A" in chips())
    length = chips()["2 tracks"]
    user.qtbot.mouseClick(length, Qt.LeftButton, pos=QPoint(length.width() - 12, 10))
    user.wait(lambda: len(user.titles()) > 2)
    assert bar.box.text() == "not by Harsh A"

    user.choose_for_page("Save as smart playlist…")
    accept(user, user.dialog())
    user.arrive("smart_playlist")
    assert user.page.view.listing.smart_playlist.description == "not by Harsh A" and user.titles()


def test_del_and_less_like_this_refill_a_mix(user):
    user.go("describe", "6 tracks", (), RecommendOptions(length=0))
    before = user.titles()
    user.select(before[2])
    user.press("Del")
    user.wait(lambda: before[2] not in user.titles())
    after = user.titles()
    assert len(after) == 6 and after[:2] + after[3:] == before[:2] + before[3:]

    user.select(after[0])
    user.choose("Less like this")
    user.wait(lambda: after[0] not in user.titles())
    assert len(user.titles()) == 6 and before[2] not in user.titles()
    assert after[0].split()[0] not in kinds(user)


def test_a_chip_offers_the_other_reading(user):
    user.go("describe", "calm dance", (), RecommendOptions(length=0))
    next(chip for chip in user.page.describe.chips.widgets if chip.name == "or danceable?").click()
    user.wait(lambda: user.page.describe.box.text() == "calm, danceable")


def test_search_forgives_a_typo_and_says_so(user):
    user.go("tracks")
    user.type_search("hrash")
    user.wait(lambda: kinds(user) == {"harsh"})
    assert user.page.view.summary.startswith("Showing “harsh”")


def test_a_ban_says_so_and_the_song_leaves_home(user, library):
    messages = []
    user.store.message.connect(messages.append)
    library.db.execute("UPDATE tracks SET last_played = 1, plays = 1 WHERE title = 'calm song 1'")
    user.go("tracks")
    user.select("calm song 1")
    user.choose("Love or unlove")  # any edit makes the window read the library again
    user.wait(lambda: home(user.store.snapshot).carry_on)
    user.choose("Ban or unban")
    user.wait(lambda: messages and not home(user.store.snapshot).carry_on)
    assert messages[-1].startswith("Banned “calm song 1”")


def test_a_smart_playlist_is_made_from_rules_stays_current_and_can_be_undone(user):
    user.go("playlists")
    assert user.titles() == ["Most played", "Never played", "Recently added", "Top rated"]
    user.page.edit_rules.click()
    dialog = user.dialog()
    dialog.name.setText("Unloved")
    dialog.rows[0].value.setText("calm")
    dialog.add_rule.click()
    field = dialog.rows[1].field
    field.setCurrentText("Loved")
    field.activated.emit(field.currentIndex())
    dialog.rows[1].value.setText("maybe")
    user.wait(lambda: "not a value for loved" in dialog.outcome.text())
    assert not dialog.accept_button.isEnabled()
    dialog.rows[1].value.setText("no")
    assert dialog.query.text() == "artist:calm loved:no"
    accept(user, dialog)
    user.arrive("smart_playlist")
    assert kinds(user) == {"calm"}

    user.select(first := user.titles()[0])
    user.choose("Love or unlove")
    user.wait(lambda: first not in user.titles())
    user.choose_for_page("Delete playlist")
    user.arrive("playlists")
    user.press("Ctrl+Z")
    user.wait(lambda: "Unloved" in user.titles())


def test_a_query_limits_a_list_and_a_radio_that_starts_with_its_track(user):
    def limit_to(query):
        dialog = user.dialog()
        dialog.findChild(QLineEdit).setText(query)
        accept(user, dialog)

    user.select("calm song 1")
    user.press("Ctrl+R")
    user.wait(lambda: len(user.player.queue.ids) > 3)
    user.player.set_playing(False)
    queued = lambda: user.store.snapshot.catalogue.select(user.player.queue.ids)  # noqa: E731
    assert queued()[0].title == "calm song 1"
    user.choose("Limit the radio…")
    limit_to("harsh")
    user.wait(lambda: queued()[-1].title[:5] == queued()[-3].title[:5] == "harsh")

    user.go("similar", "it", (queued()[0].id,))
    next(chip for chip in user.page.steering.chips.widgets if chip.name == "Only…").click()
    limit_to("harsh")
    user.wait(lambda: kinds(user) == {"harsh"})
