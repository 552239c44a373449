from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox

from musrec_desktop.tags.sources import LASTFM, LISTENBRAINZ
from musrec_desktop.ui.dialogs.tag_service import TagServiceDialog
from tests.factories import by_title
from tests.stand_in import KEY, SECRET, TOKEN


def chips(user):
    return {chip.name: chip for chip in user.window.now_playing.chips.widgets}


def test_the_first_folder_brings_an_offer_that_needs_only_a_contact(
    open_window, empty_library, music, service, no_contact
):
    service.listenbrainz.add("Calm C", "calm song 5")
    service.listenbrainz.artist_tags["Calm C"] = {"drone": 1}
    service.listenbrainz.similar_artists["Calm C"] = {"Star": 9}
    user = open_window(empty_library)
    user.window.welcome.choose.click()
    user.pick_path(music)
    dialog = user.dialog(TagServiceDialog)
    user.wait(lambda: len(user.store.snapshot.catalogue) == 18)
    dialog.accept_button.click()
    user.wait(lambda: "Enter your email or web address" in dialog.status.text())
    assert (empty_library.setting("fetching"), service.connections) == (None, 0)
    dialog.choices[LISTENBRAINZ].field.setText("me@example.org")
    dialog.accept_button.click()
    user.wait(lambda: empty_library.value("SELECT count(*) FROM similar_lists"))
    user.choose("Settings…")
    online = user.dialog().online
    user.wait(lambda: "11% from ListenBrainz" in online.coverage.text())
    assert online.fetching.text() == "Fetching tags and similar artists from ListenBrainz"


def test_declining_is_remembered(open_window, library, service, tmp_path):
    user = open_window(library)
    user.window.all_actions.files.open_paths([tmp_path])
    buttons = user.dialog(TagServiceDialog).findChild(QDialogButtonBox).buttons()
    next(button for button in buttons if button.text() == "No, thanks").click()
    user.wait(lambda: library.setting("online offered"))
    user.window.close()
    user, done = open_window(library), []
    user.window.all_actions.files.open_paths([tmp_path])
    user.store.after_writes(lambda: done.append(True))
    user.wait(lambda: done)
    assert (user.window.findChildren(TagServiceDialog), service.connections) == ([], 0)


def test_enter_opens_the_first_folder_and_gives_no_consent(
    service, open_window, empty_library, music
):
    user = open_window(empty_library)
    user.press("Return")
    user.pick_path(music)
    dialog = user.dialog(TagServiceDialog)
    user.qtbot.keyClick(dialog.focusWidget(), Qt.Key_Return)
    assert dialog.isVisible() and dialog.accept_button.isEnabled()
    dialog.reject()
    user.wait(lambda: empty_library.setting("online offered"))
    assert (empty_library.setting("fetching"), service.connections) == (None, 0)


def test_both_services_fetch_but_only_after_consent_and_a_good_key(service, user, library):
    service.lastfm.tags["artist", "Calm C", ""] = {"drone": 100}
    service.listenbrainz.add("Calm C", "calm song 5", tags={"lullaby": 1})
    user.player.enqueue([by_title(library)["calm song 5"].id])
    user.choose("Fetch tags online…")
    dialog = user.dialog()
    assert service.connections == 0
    user.wait(dialog.choices[LISTENBRAINZ].field.text)  # the stored contact
    dialog.choices[LASTFM].box.click()
    dialog.choices[LASTFM].field.setText("wrong")
    dialog.accept_button.click()
    user.wait(lambda: "does not accept" in dialog.status.text())
    assert len(service.requests) == 1
    dialog.choices[LASTFM].field.setText(KEY)
    dialog.accept_button.click()
    user.wait(lambda: {"drone", "lullaby"} <= set(chips(user)))
    assert "Last.fm's listeners, for this artist" in chips(user)["drone"].toolTip().replace(
        "&#x27;", "'"
    )
    assert "https://www.last.fm/music/Calm%20C" in user.window.now_playing.credit.text()


def test_signing_in_sends_loves_to_both(service, no_contact, user, monkeypatch):
    pages, mbid = [], service.listenbrainz.add("Calm A", "calm song 0")
    monkeypatch.setattr("musrec_desktop.ui.dialogs.sign_in.QDesktopServices.openUrl", pages.append)
    user.choose("Settings…")
    rows = user.dialog().online.scrobbling
    rows[LASTFM].sign_in.click()
    dialog = user.dialog()
    dialog.fields["api_key"].setText(KEY)
    dialog.fields["api_secret"].setText(SECRET)
    dialog.accept_button.click()
    user.wait(lambda: pages)
    dialog.accept_button.click()
    user.wait(lambda: rows[LASTFM].label.text() == "Scrobbling to Last.fm as listener")
    rows[LISTENBRAINZ].sign_in.click()
    dialog = user.dialog()
    user.answer(TOKEN)
    user.wait(lambda: "Enter your email or web address" in dialog.status.text())
    assert not service.asked("/1/validate-token")
    assert dialog.status.height() >= dialog.status.heightForWidth(dialog.status.width())
    dialog.fields["contact"].setText("me@example.org")
    dialog.accept_button.click()
    user.wait(lambda: not rows[LISTENBRAINZ].sign_out.isHidden())
    user.dialog().reject()
    user.store.library.rows("UPDATE tracks SET duration = 200")
    user.store.refresh()
    user.wait(lambda: user.store.snapshot.catalogue.select([1])[0].duration == 200)
    user.player.queue.repeat = "one"
    user.play("calm song 0")
    user.press("Ctrl+L")
    user.wait(lambda: service.lastfm.loved == {("Calm A", "calm song 0")})
    user.wait(lambda: service.listenbrainz.loved == {mbid})
    user.wait(lambda: service.asked("track.updateNowPlaying") and service.listenbrainz.playing)
