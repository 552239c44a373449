from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from musrec_desktop.history.listening import Listen, record_listen
from musrec_desktop.ui.routes import Page
from tests.factories import by_title


def styles(titles):
    return [title.split()[0] for title in titles]


def test_more_like_several_and_steering(user):
    user.select("calm song 0", "harsh song 0")
    user.press("Ctrl+M")
    user.arrive("similar")
    assert sorted(styles(user.titles()[:2])) == ["calm", "harsh"]
    user.page.steering.other_artists.click()
    user.arrive("similar")
    assert not {"calm song 1", "harsh song 1"} & set(user.titles())
    assert "beat" not in styles(user.titles()[:4])
    for at, tag in ((0, "Techno"), (1, "punk")):
        user.page.steering.chips.widgets[at].click()
        user.answer(tag)
    user.arrive("similar")
    assert "beat" in styles(user.titles()[:4])
    unwanted = user.titles()[0]
    user.select(unwanted)
    user.choose("Less like this")
    user.arrive("similar")
    assert unwanted not in user.titles()


def test_the_menu_changes_the_method_in_use(user):
    user.select("calm song 0")
    user.press("Ctrl+M")
    user.arrive("similar")
    user.choose("Known tags")
    user.wait_for_model(lambda model: not model.learned and user.titles())
    assert sorted(user.titles()[:3]) == ["calm song 1", "calm song 2", "calm song 3"]


def test_radio_never_runs_out_and_does_not_repeat_while_it_has_a_choice(user):
    user.select("calm song 0")
    user.press("Ctrl+R")
    heard = []
    for _ in range(20):
        user.wait(
            lambda: user.playing() and len(user.player.queue.ids) > user.player.queue.position + 1
        )
        heard.append(user.playing())
        user.player.next()
    assert styles(heard[:1]) == ["calm"]
    assert len(set(heard[:10])) == 10
    assert user.window.context.radio.station.skipped
    user.play("beat song 0")
    assert user.window.context.radio.station is None


def test_radio_can_take_over_when_the_queue_ends(user, library):
    user.choose("Radio takes over when the queue ends")
    user.player.play_tracks([by_title(library)["beat song 0"].id])
    user.wait(lambda: len(user.player.queue.ids) > 1)
    assert user.store.snapshot.catalogue.get(user.player.queue.ids[1]).title.startswith("beat")


def test_a_journey_of_a_chosen_length_becomes_a_playlist(user):
    user.select("calm song 0", "harsh song 0")
    user.choose("Journey to here")
    user.arrive("journey")
    user.page.steering.length.amount.setValue(6)
    user.wait(lambda: user.titles()[::5] == ["calm song 0", "harsh song 0"])
    user.choose_for_page("Save as playlist…")
    user.answer("Trip")
    user.wait(
        lambda: [len(playlist.track_ids) for playlist in user.store.snapshot.playlists] == [6]
    )


def test_the_map_plays_at_a_click_and_lassoes(user):
    user.choose("Map")
    canvas = user.window.browser.own_pages[Page.MAP].canvas
    user.wait(canvas.isVisible)
    user.player.queue.repeat = "one"
    user.qtbot.mouseClick(
        canvas, Qt.LeftButton, pos=QPoint(*canvas.pixels()[3].round().astype(int).tolist())
    )
    user.wait(user.playing)
    assert user.player.track.id == canvas.map.ids[3]
    middle = canvas.width() // 2
    left_half = canvas.map.ids[canvas.pixels()[:, 0] < middle].tolist()
    user.qtbot.mousePress(canvas, Qt.LeftButton, Qt.ShiftModifier, QPoint(1, 1))
    for corner in [(middle, 1), (middle, canvas.height() - 1), (1, canvas.height() - 1)]:
        user.qtbot.mouseMove(canvas, QPoint(*corner))
    user.qtbot.mouseRelease(canvas, Qt.LeftButton, Qt.ShiftModifier, QPoint(1, 2))
    user.arrive("chosen")
    assert user.page.ids == left_half


def test_for_you_has_a_mix_for_each_taste(open_window, library):
    for title in ("calm song 0", "harsh song 0") * 3:
        record_listen(library, Listen(by_title(library)[title].id, 1, played=True))
    user = open_window(library).settle()
    user.go("mixes")
    everything, *names, forgotten = user.titles()
    assert (everything, forgotten) == ("All your tastes", "Forgotten favourites")
    firsts = []
    for name in names:
        user.go("mix", name)
        firsts += styles(user.titles()[:1])
    assert sorted(firsts) == ["calm", "harsh"]


def test_a_blind_test_plays_samples_and_shows_results(user):
    user.choose("Blind test…")
    dialog = user.dialog()
    user.wait(lambda: dialog.round)
    dialog.rows[0].play.click()
    user.wait(lambda: dialog.sampler.is_playing)
    for rating in dialog.rows:
        assert not dialog.accept_button.isEnabled()
        rating.stars.button(4).click()
    dialog.rows[0].knew.click()
    dialog.accept_button.click()
    user.wait(lambda: [cells[1:] for cells in dialog.results.texts.rows] == [["5", "4.0", "80%"]])
    dialog.reject()


def test_a_tag_can_be_chosen_from_the_suggestions(user):
    user.go("similar", "x", (1,))
    user.page.steering.chips.widgets[0].click()
    dialog = user.dialog()
    user.wait(dialog.isActiveWindow)
    user.qtbot.keyClicks(dialog.focusWidget(), "IAN")
    for key in (Qt.Key_Down, Qt.Key_Return):
        user.qtbot.keyClick(QApplication.activePopupWidget(), key)
    (tag,) = user.window.context.navigator.route.options.more
    assert "ian" in tag


def test_a_short_window_folds_the_sliders_away(user):
    user.window.resize(800, 480)
    user.select("calm song 1")
    user.choose("More like this")
    user.arrive("similar")
    steering = user.page.steering
    assert not steering.sliders["energy"].isVisible()
    steering.chips.widgets[0].click()
    assert steering.sliders["energy"].isVisible()
