"""A drive that comes and goes loses nothing, whatever happens to the other files meanwhile."""

import os
import random
import shutil
import time
from pathlib import Path

import pytest

from musrec_desktop.editing.covers import CoverChange, set_covers, with_cover_sources
from musrec_desktop.history.forgetting import forget_missing, forget_root
from musrec_desktop.history.importing.imports import last_import
from musrec_desktop.history.importing.preview import apply_import, preview_import, undo_last_import
from musrec_desktop.history.listening import (
    Listen,
    rate,
    recent_listens,
    record_listen,
    set_opinions,
    set_stars,
    toggle_opinion,
)
from musrec_desktop.library.corrections import correct
from musrec_desktop.library.database import Library
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.tracks import all_tracks, find_tracks, tracks_by_id
from musrec_desktop.playlists import playlist_edits
from musrec_desktop.playlists import stored as playlists
from musrec_desktop.server.marks import Bookmark, all_bookmarks, save_bookmark
from musrec_desktop.tags.user_labels import UserLabel, set_user_labels
from tests.audio_files import retag, sound, write_audio
from tests.cue_files import STYLES, TRACKS, write_image, write_sheet
from tests.factories import find_track, known_tags
from tests.history_files import PLAYED, Row, write_itunes, write_lastfm_csv
from tests.systems import folder_bytes

SHEETS = [TRACKS, {"Morning and noon": 0, "Night": 8}, None]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    write_image(folder / "image.flac")
    for number, style in enumerate(STYLES):
        for suffix in (".flac", ".mp3"):
            names = {"title": f"Song {number}", "artist": "Band", "album": "Album"}
            write_audio(folder / f"song{number}{suffix}", sound(style, number), **names)
    return folder


class Computer:
    """A library of two folders, "drive" and "laptop". A file's name says what music it holds."""

    def __init__(self, folder, originals, scan):
        self.folder, self._originals, self._scan = folder, originals, scan
        for root in ("drive", "laptop"):
            (folder / root).mkdir(parents=True)
            (folder / root / "notes.txt").touch()
        self.library = Library.open(folder / "library.db")
        scan(self.library, folder / "drive", folder / "laptop")

    @property
    def is_plugged(self):
        return (self.folder / "drive").exists()

    def scan(self):
        return self._scan(self.library)

    def put(self, place, **tags):
        path = self.folder / place
        path.parent.mkdir(exist_ok=True)
        shutil.copy(self._originals / path.name, path)
        if tags:
            retag(path, **tags)
        self.scan()

    def delete(self, place):
        (self.folder / place).unlink()
        self.scan()

    def set_sheet(self, place, starts):
        image = self.folder / place
        write_sheet(image, starts) if starts else image.with_suffix(".cue").unlink(missing_ok=True)
        self.scan()

    def set_plugged(self, plugged):
        names = ("away", "drive") if plugged else ("drive", "away")
        if plugged != self.is_plugged:
            (self.folder / names[0]).rename(self.folder / names[1])
            self.scan()

    def track(self, place):
        return find_track(self.library, self.folder / place)

    def use(self, place, mark, stars=4):
        track_id = self.track(place).id
        record_listen(self.library, Listen(track_id, PLAYED, played=True))
        set_opinions(self.library, {track_id: Opinion.LOVED})
        set_stars(self.library, {track_id: stars})
        set_user_labels(self.library, [UserLabel(track_id, mark, True)])
        playlists.create_playlist(self.library, mark, [track_id])

    def correct(self, place, **values):
        correct(self.library, {self.track(place).id: values})
        self.scan()

    def bring(self, place, plays, *, listed_in=(), **given):
        row = Row(str(self.folder / place), "Band", "Song", plays=plays, **given)
        file = write_itunes(self.folder / "itunes.xml", [row], [(one, [0]) for one in listed_in])
        apply_import(preview_import(self.library, file).change)(self.library)

    def undo_import(self):
        if last_import(self.library):
            undo_last_import(self.library)

    def forget(self, root):
        forget_missing(self.library, folder_bytes(self.folder / root))

    def remove_laptop_folder(self):
        forget_root(self.library, all_roots(self.library)[1])
        shutil.rmtree(self.folder / "laptop")
        (self.folder / "laptop").mkdir()
        (self.folder / "laptop/notes.txt").touch()
        self._scan(self.library, self.folder / "laptop")

    def place_of(self, track):
        return Path(os.fsdecode(track.address)).relative_to(self.folder).as_posix()

    def playlists(self):
        return {
            playlist.name: list(map(self.place_of, tracks_by_id(self.library, playlist.track_ids)))
            for playlist in playlists.all_playlists(self.library)
        }

    def shown(self):
        """All that the owner sees of their history."""
        fields = ("title", "album", "number", "plays", "rating", "opinion", "last_played", "status")
        return self.playlists(), {
            self.place_of(track): (
                *(getattr(track, field) for field in fields),
                sorted(known_tags(self.library, track)),
            )
            for track in all_tracks(self.library)
        }


@pytest.fixture
def computer(tmp_path, originals, scan):
    return Computer(tmp_path, originals, scan)


@pytest.mark.parametrize("copied_while_away", [False, True])
def test_removing_the_copies_while_the_drive_is_away_loses_nothing(computer, copied_while_away):
    computer.put("drive/a/song0.flac")
    computer.use("drive/a/song0.flac", "rainy")
    before = computer.shown()
    computer.set_plugged(not copied_while_away)
    computer.put("laptop/a/song0.flac")
    computer.set_plugged(False)
    assert computer.playlists() == {"rainy": ["laptop/a/song0.flac"]}
    assert [*computer.shown()[1].values()] == [*before[1].values()]
    computer.remove_laptop_folder()
    computer.set_plugged(True)
    assert computer.shown() == before


def test_a_recording_on_two_albums_keeps_two_histories(computer):
    computer.put("drive/a/song0.flac")
    computer.put("drive/b/song0.flac", album="Hits")
    computer.put("laptop/a/song0.mp3")
    computer.use("drive/a/song0.flac", "rainy", stars=5)
    computer.use("drive/b/song0.flac", "sunny", stars=2)
    before = computer.shown()
    computer.set_plugged(False)
    assert computer.track("laptop/a/song0.mp3").plays == 2
    computer.set_plugged(True)
    assert computer.shown() == before


def test_editing_a_playlist_while_the_drive_is_away_keeps_its_other_places(computer):
    for place in ("drive/a/song0.flac", "laptop/a/song0.mp3", "laptop/a/song1.mp3"):
        computer.put(place)
    computer.use("drive/a/song0.flac", "rainy")
    computer.set_plugged(False)
    playlist_edits.append(1, [computer.track("laptop/a/song1.mp3").id])(computer.library)
    shown = playlists.read_playlist(computer.library, 1).track_ids
    playlist_edits.move(1, shown, [0], 2)(computer.library)
    playlist_edits.delete(1)(computer.library).undo(computer.library)
    computer.set_plugged(True)
    assert computer.playlists() == {"rainy": ["laptop/a/song1.mp3", "drive/a/song0.flac"]}


def test_playlist_edits_are_undone_after_the_drive_has_gone_come_or_been_forgotten(computer):
    original, copy, other = "drive/a/song0.flac", "laptop/a/song0.mp3", "laptop/a/song1.mp3"
    for place in (original, copy, other):
        computer.put(place)
    library, names = computer.library, ("append", "remove", "move", "delete")
    for name in names:
        playlists.create_playlist(
            library, name, [computer.track(original).id, computer.track(other).id]
        )

    def edit():
        seen = playlists.read_playlist(library, 1).track_ids
        edits = [
            playlist_edits.append(1, seen[:1]),
            playlist_edits.remove(2, seen, [0]),
            playlist_edits.move(3, seen, [0], 2),
            playlist_edits.delete(4),
        ]
        return [one(library) for one in edits]

    def undo(edits):
        return [done.undo(library) for done in edits]

    edits = edit()
    computer.set_plugged(False)
    undo(edits)
    assert computer.playlists() == {name: [copy, other] for name in names}
    undo(edit())
    edits = edit()
    computer.set_plugged(True)
    undo(edits)
    assert computer.playlists() == {name: [original, other] for name in names}
    edits = edit()
    computer.delete(original)
    computer.forget("drive")
    undo(edits)
    assert computer.playlists() == {name: [copy, other] for name in names}


@pytest.mark.parametrize("own_stars", [None, 2])
def test_a_love_and_a_rating_are_undone_after_their_track_was_forgotten(computer, own_stars):
    original, copy, library = "drive/a/song0.flac", "laptop/a/song0.mp3", computer.library
    computer.put(original)
    computer.put(copy)
    set_stars(library, {computer.track(copy).id: own_stars})
    ids = [computer.track(original).id]
    edits = [toggle_opinion(ids, Opinion.LOVED)(library), rate(ids, 4)(library)]
    computer.delete(original)
    computer.forget("drive")
    for opinion, stars in [(Opinion.LOVED, 4), (Opinion.NONE, 0)] * 2:
        heir = computer.track(copy)
        assert (heir.opinion, heir.rating) == (opinion, own_stars or stars)
        edits = [done.undo(library) for done in edits]


def test_a_forgotten_tracks_place_goes_with_its_plays_to_the_drive_that_is_away(computer):
    for place in ("drive/a/song0.flac", "laptop/a/song0.mp3", "laptop/b/song0.flac"):
        computer.put(place)
    computer.use("laptop/b/song0.flac", "rainy")
    computer.set_plugged(False)
    computer.delete("laptop/b/song0.flac")
    computer.forget("laptop")
    computer.set_plugged(True)
    assert computer.track("drive/a/song0.flac").plays == 1
    assert computer.playlists() == {"rainy": ["drive/a/song0.flac"]}


def test_a_chosen_cover_follows_within_its_album_and_so_does_a_bookmark(computer):
    library, copies = computer.library, ("laptop/a/song0.flac", "laptop/a/song1.flac")
    for place in ("drive/a/song0.flac", "drive/a/song1.flac"):
        computer.put(place)
    set_covers(library, [CoverChange([1, 2], b"picture")])
    save_bookmark(library, Bookmark(1, 2000, "", 0))
    computer.set_plugged(False)
    computer.put(copies[0])
    computer.put(copies[1], album="Hits")

    def covered():
        return [bool(computer.track(place).cover_id) for place in copies]

    assert covered() == [True, False]
    undoing = set_covers(library, [CoverChange(with_cover_sources(library, [3]), None)])
    assert covered() == [False, False]
    set_covers(library, undoing)
    computer.forget("drive")
    assert (covered(), all_bookmarks(library)) == ([True, False], [Bookmark(3, 2000, "", 0)])


def test_a_correction_outlasts_a_stand_in_that_agrees_with_it(computer):
    computer.put("drive/a/song0.flac", title="Sonk 0")
    computer.put("laptop/a/song0.flac")
    computer.correct("drive/a/song0.flac", title="Song 0")
    computer.set_plugged(False)
    computer.set_plugged(True)
    assert computer.track("drive/a/song0.flac").title == "Song 0"


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_compilations_corrections_do_not_reach_the_original_album(computer, forgotten):
    computer.put("laptop/a/song0.flac", track=3)
    computer.put("laptop/b/song0.flac", album="Hitz", track=3)
    computer.correct("laptop/b/song0.flac", album="Hits", number=9, composer="Abel")
    computer.delete("laptop/b/song0.flac")
    if forgotten:
        computer.forget("laptop")
    track = computer.track("laptop/a/song0.flac")
    assert (track.album, track.number, track.composer) == ("Album", 3, "Abel")


@pytest.mark.parametrize("forgotten", [False, True])
def test_history_and_corrected_names_follow_a_new_encoding(computer, forgotten):
    computer.put("laptop/a/song0.mp3")
    computer.use("laptop/a/song0.mp3", "rainy")
    computer.correct("laptop/a/song0.mp3", title="Dawn", artist_lines="Owls")
    computer.delete("laptop/a/song0.mp3")
    computer.put("laptop/a/song0.flac")
    if forgotten:
        computer.forget("laptop")
    track = computer.track("laptop/a/song0.flac")
    assert (track.headline, track.plays) == ("Owls - Dawn", 1)
    assert [listen.track_id for listen in recent_listens(computer.library, 9)] == [track.id]


def test_the_owner_can_take_back_what_a_stand_in_shows(computer):
    computer.put("laptop/a/song0.mp3")
    computer.use("laptop/a/song0.mp3", "rainy")
    computer.correct("laptop/a/song0.mp3", title="Dawn")
    computer.put("laptop/a/song0.flac")
    computer.delete("laptop/a/song0.mp3")
    track_id = computer.track("laptop/a/song0.flac").id
    set_opinions(computer.library, {track_id: Opinion.NONE})
    set_stars(computer.library, {track_id: 0})
    computer.correct("laptop/a/song0.flac", title="Song 0")
    track = computer.track("laptop/a/song0.flac")
    assert (track.title, track.opinion, track.rating) == ("Song 0", Opinion.NONE, 0)


def test_an_uncut_copy_of_an_image_leaves_playlists_when_the_drive_returns(computer):
    for root in ("drive", "laptop"):
        computer.put(f"{root}/a/image.flac")
    computer.set_sheet("drive/a/image.flac", TRACKS)
    computer.use("drive/a/image.flac#2", "rainy")
    before = computer.shown()
    computer.set_plugged(False)
    assert computer.playlists() == {"rainy": ["laptop/a/image.flac"]}
    computer.set_plugged(True)
    assert computer.shown() == before


def test_corrections_outlast_any_change_of_a_sheet(computer):
    image = "laptop/a/image.flac"
    computer.put(image)
    computer.set_sheet(image, SHEETS[1])
    computer.correct(f"{image}#1", title="Forenoon", album="Ebb")
    computer.set_sheet(image, TRACKS)
    albums = [track.album for track in find_tracks(computer.library, computer.folder / image)]
    assert albums == ["Ebb", "Ebb", "Tide"]
    computer.set_sheet(image, None)
    computer.set_sheet(image, SHEETS[1])
    assert computer.track(f"{image}#1").title == "Forenoon"


@pytest.mark.parametrize("forgotten", [False, True])
def test_an_import_is_undone_after_a_new_rip_and_a_sheet(computer, forgotten):
    for place in ("laptop/a/song0.mp3", "laptop/a/image.flac"):
        computer.put(place)
        computer.bring(place, 7, stars=3, loved=True, listed_in=[place])
    scrobbles = write_lastfm_csv(computer.folder / "a.csv", [Row("", "Band", "Song 0", plays=9)])
    apply_import(preview_import(computer.library, scrobbles).change)(computer.library)
    computer.delete("laptop/a/song0.mp3")
    computer.put("laptop/a/song0.flac")
    computer.set_sheet("laptop/a/image.flac", TRACKS)
    if forgotten:
        computer.forget("laptop")
    assert sorted(track.plays for track in all_tracks(computer.library)) == [7, 7, 7, 9]
    assert len(recent_listens(computer.library, 99)) == 9
    for _ in range(3):
        computer.undo_import()
    tracks = all_tracks(computer.library)
    assert {(t.plays, t.rating, t.opinion, t.last_played) for t in tracks} == {(0, 0, 0, 0)}
    assert not computer.playlists() and not recent_listens(computer.library, 99)


def test_undoing_an_import_keeps_a_renamed_playlist_and_a_love_given_again(computer):
    computer.put("laptop/a/song0.mp3")
    computer.bring("laptop/a/song0.mp3", 1, loved=True, listed_in=["Run"])
    playlists.rename_playlist(computer.library, 1, "Marathon")
    for opinion in (Opinion.NONE, Opinion.LOVED):
        set_opinions(computer.library, {1: opinion})
    computer.undo_import()
    assert [*computer.playlists()] == ["Marathon"]
    assert computer.track("laptop/a/song0.mp3").opinion == Opinion.LOVED


def test_a_play_in_the_future_does_not_pin_the_last_play(computer, monkeypatch):
    computer.put("laptop/a/song0.mp3")
    now = int(time.time())
    with monkeypatch.context() as wrong_clock:
        wrong_clock.setattr(time, "time", lambda: now + 10**8)
        record_listen(computer.library, Listen(1, now + 10**8, played=True))
    record_listen(computer.library, Listen(1, now - 60, played=True))
    (file := computer.folder / "a.csv").write_text(f"artist,track,uts\nBand,Song 0,{now + 10**5}")
    apply_import(preview_import(computer.library, file).change)(computer.library)
    assert computer.track("laptop/a/song0.mp3").last_played == now - 60
    assert recent_listens(computer.library, 1)[0].started_at == now - 60


def music_of(place):
    return Path(place).stem


def random_action(rng, computer, step):
    """The name of a method of Computer, and its arguments. It touches only what is plugged in."""
    roots = ["drive", "laptop"] if computer.is_plugged else ["laptop"]
    places = sorted(place for place in computer.shown()[1] if place.split("/")[0] in roots)
    place = rng.choice(places) if places else None
    file = place and place.split("#")[0]
    actions = "put put put use use use delete delete sheet correct import undo forget remove"
    match rng.choice(actions.split()):
        case "use" if place:
            return "use", [place, f"mark{step}", rng.randint(1, 5)], {}
        case "delete" if place:
            return "delete", [file], {}
        case "sheet" if place and music_of(file) == "image":
            return "set_sheet", [file, rng.choice(SHEETS)], {}
        case "correct" if place:
            return "correct", [place], {rng.choice(["title", "album"]): f"Right {step}"}
        case "import" if place and file == place:
            return "bring", [place, 100 + step], {}
        case "undo":
            return "undo_import", [], {}
        case "forget":
            return "forget", [rng.choice(roots)], {}
        case "remove" if rng.random() < 0.5:
            return "remove_laptop_folder", [], {}
    name = rng.choice(["song0.flac", "song0.mp3", "song1.flac", "song1.mp3", "image.flac"])
    return "put", [f"{rng.choice(roots)}/{rng.choice('ab')}/{name}"], {}


def made_on_tracks(library):
    tables = ("listens", "owner_tags", "corrections", "playlist_tracks")
    columns = "track_id", "track_id, key", "track_id, field", "track_id, playlist_id"
    return {
        (table, *row)
        for table, own in zip(tables, columns, strict=True)
        for row in library.rows(f"SELECT {own} FROM {table}")
    }


@pytest.mark.parametrize("seed", range(int(os.environ.get("MUSREC_TEST_SEEDS", 4))))
def test_unplugging_changes_nothing_and_only_forgetting_destroys(tmp_path, originals, scan, seed):
    """Two computers do the same things, but only one ever unplugs its drive."""
    rng, marks = random.Random(seed), {}
    roaming, steady = (Computer(tmp_path / name, originals, scan) for name in ("one", "two"))
    for computer in (roaming, steady):
        for place in ("drive/a/song0.flac", "drive/a/image.flac", "laptop/a/song0.mp3"):
            computer.put(place)
        computer.set_sheet("drive/a/image.flac", TRACKS)
    for step in range(30):
        made = made_on_tracks(roaming.library)
        if rng.random() < 0.25:
            roaming.set_plugged(not roaming.is_plugged)
        name, arguments, keywords = random_action(rng, roaming, step)
        for computer in (roaming, steady):
            getattr(computer, name)(*arguments, **keywords)
        if roaming.is_plugged:
            assert roaming.shown() == steady.shown()

        places_in, tracks = roaming.shown()
        listed = {music_of(place.split("#")[0]) for place in tracks}
        if name == "use":
            marks[arguments[1]] = music_of(arguments[0].split("#")[0])
        if name in ("forget", "remove_laptop_folder"):
            marks = {mark: music for mark, music in marks.items() if music in listed}
        else:
            assert made <= made_on_tracks(roaming.library)
        for mark, music in marks.items():
            if music in listed:
                assert places_in[mark] and all(mark in tracks[one][-1] for one in places_in[mark])
    roaming.set_plugged(True)
    assert roaming.shown() == steady.shown()
