from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from musrec_desktop.metadata.writing import read_fields
from musrec_desktop.recommend.refit import refit
from musrec_desktop.tags.sources import IMPORTED, store_tag_set
from musrec_desktop.tags.targets import TagTarget
from tests.audio_files import sound, write_audio
from tests.factories import add_track, by_title, known_tags


def chips(user):
    return {chip.name: chip for chip in user.window.now_playing.chips.widgets}


def test_an_inferred_tag_is_accepted_rejected_and_hidden_with_undo(user, library):
    user.player.enqueue([by_title(library)["calm song 5"].id])
    user.wait(lambda: "ambient" in chips(user))
    user.choose("Show what it was learned from", chips(user)["ambient"].menu())
    user.arrive("tag_examples")
    assert sorted(user.titles()) == [f"calm song {number}" for number in range(4)]

    def chip_state():
        chip = chips(user).get("ambient")
        return chip and ("inferred" if chip.strength else "known")

    for accepted in (True, False):
        chip = chips(user)["ambient"]
        user.qtbot.mouseClick(chip, Qt.LeftButton, pos=chip.marks()[accepted].center())
        user.wait(lambda kept=accepted: chip_state() == ("known" if kept else None))
        user.press("Ctrl+Z")
        user.wait(lambda: chip_state() == "inferred")
    chips(user)["ambient"].click()
    user.arrive("tag")
    user.wait(lambda: len(user.titles()) >= 6)
    assert [user.page.view.listing.note(at).split()[1] for at in range(6)] == ["known"] * 4 + [
        "inferred"
    ] * 2
    user.choose("Hide this tag everywhere", chips(user)["ambient"].menu())
    user.wait(lambda: "ambient" not in chips(user) and user.titles() == [])
    user.choose("Settings…")
    user.wait(lambda: user.dialog().hidden.widgets)
    user.dialog().hidden.widgets[1].click()
    user.wait(lambda: "ambient" in chips(user))


def test_the_owners_tag_spreads_and_untagged_tracks_are_accepted_in_bulk(user, library):
    user.player.enqueue([by_title(library)["beat song 5"].id])
    user.select("beat song 0", "beat song 1", "beat song 2")
    user.press("Ctrl+T")
    user.answer("Rainy Day")
    user.wait(lambda: "rainy day" in chips(user))
    user.go("untagged")
    assert len(user.titles()) == 6
    user.select("beat song 5")
    user.page.accept_all.click()
    user.wait(lambda: len(user.titles()) == 5)
    assert {
        source for _, source in known_tags(library, by_title(library)["beat song 5"]).values()
    } == {"owner"}


def test_genres_are_previewed_fill_only_empty_ones_and_can_be_undone(
    open_window, library, scan, tmp_path
):
    empty = write_audio(tmp_path / "new/a.flac", sound("harsh", 20), title="a")
    full = write_audio(tmp_path / "new/b.flac", sound("harsh", 21), title="b", genres=["Waltz"])
    scan(library, tmp_path / "new")
    user = open_window(library).settle()
    user.wait_for_model(lambda model: len(model.ids) == 20)
    user.select("a", "b")
    user.choose("Write genres to files…")
    dialog = user.dialog()
    user.wait(lambda: dialog.table.texts.rows)
    ((track, old, new, confidence),) = dialog.table.texts.rows
    percent, source = confidence.split("% ")
    is_sure = int(percent) >= (75 if source == "inferred" else 35)
    assert dialog.accept_button.isEnabled() == is_sure
    user.click_row(dialog.table, 0)
    assert dialog.accept_button.isEnabled() != is_sure
    dialog.tick_all.click()
    assert (track, old, read_fields(bytes(empty), ["genre"])["genre"]) == ("a", "", [])
    dialog.accept_button.click()
    user.wait(lambda: "Wrote the genre of 1 file" in user.messages)
    assert (
        read_fields(bytes(empty), ["genre"])["genre"],
        read_fields(bytes(full), ["genre"])["genre"],
    ) == (
        [new],
        ["Waltz"],
    )
    user.choose("Undo writing to files")
    user.wait(lambda: "Put back 1 file" in user.messages)
    assert read_fields(bytes(empty), ["genre"])["genre"] == []


def test_garbled_text_is_repaired_in_the_library_only(open_window, library, scan, tmp_path):
    garbled = "Кино".encode("cp1251").decode("latin-1")
    path = write_audio(tmp_path / "a.mp3", sound("calm"), title=garbled)
    before = path.read_bytes()
    scan(library, path)
    user = open_window(library).settle()
    user.select(garbled)
    user.choose("Repair garbled text…")
    dialog = user.dialog()
    dialog.encodings.setCurrentIndex(dialog.encodings.findData("cp1251"))
    user.wait(lambda: dialog.table.texts.rows == [["Кино", "", ""]])
    dialog.accept_button.click()
    user.wait(lambda: "Кино" in user.titles())
    assert path.read_bytes() == before
    user.press("Ctrl+Z")
    user.wait(lambda: garbled in user.titles())


def test_what_a_command_changes_shows_in_the_open_window(user, library):
    store_tag_set(library, TagTarget("artist", "Calm C"), IMPORTED, {"drone": 100})
    refit(library, "best")
    user.store.refresh()
    user.type_search("drone")
    user.wait(lambda: user.titles() == ["calm song 4", "calm song 5"])


def test_a_bad_import_names_its_row(user, tmp_path):
    (tmp_path / "tags.csv").write_text("artist,title,tag,weight\nBand,,rock,lots\n")
    user.choose("Import tags…")
    user.pick_path(tmp_path / "tags.csv")
    assert "row 2" in user.wait_for_error()


def test_the_guides_tags_show_their_origin_until_the_owner_names_a_namesake(
    open_window, empty_library
):
    track = add_track(empty_library, "Song", "The Supremes", album="Gore")
    empty_library.rows("UPDATE tracks SET energy = 90, valence = 50, vocals = 95, bpm = 60")
    empty_library.rows("UPDATE roots SET path = CAST('/absent/' AS BLOB)")
    user = open_window(empty_library)
    user.player.enqueue([track.id])
    panel = user.window.now_playing
    user.wait(lambda: "motown" in chips(user))
    assert "guide" in chips(user)["motown"].toolTip()
    assert (panel.measures.text(), "Energy\u00a090" in panel.measures.toolTip()) == (
        "Lively · Sung",
        True,
    )
    panel.guide_link.click()
    user.choose("Mine is a different artist from The Supremes", QApplication.activePopupWidget())
    user.wait(lambda: not chips(user) and panel.guide_link.text().startswith("Use the"))
    QApplication.activePopupWidget().close()
    panel.guide_link.click()
    user.wait(lambda: "motown" in chips(user))
    user.press("Ctrl+Z")
    user.wait(lambda: not chips(user))
