"""Whatever is done to the files, the owner's history stays with the music."""

import os
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from musrec_desktop.audio.decode import read_samples
from musrec_desktop.history.forgetting import forget_missing, forget_root
from musrec_desktop.history.listening import Listen, record_listen, set_opinions, set_stars
from musrec_desktop.library.fields import Opinion
from musrec_desktop.library.missing import missing_by_root
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.tracks import all_tracks, find_tracks, tracks_by_id
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from musrec_desktop.tags.user_labels import UserLabel, set_user_labels
from tests.audio_files import RATE, retag, sound, write_audio
from tests.cue_files import TRACKS, write_image, write_sheet
from tests.factories import find_track, known_tags
from tests.systems import needs_links

STYLES = ("calm", "harsh", "beat")


def song(path, number=0, *, named=True):
    names = {"title": f"Song {number}", "artist": "Band"} if named else {}
    return write_audio(path, sound(STYLES[number % 3], number), **names)


def use(library, path, plays=1):
    track = find_track(library, path)
    for at in range(plays):
        record_listen(library, Listen(track.id, 1 + at, played=True))
    set_opinions(library, {track.id: Opinion.LOVED})
    set_user_labels(library, [UserLabel(track.id, "rainy", True)])
    set_stars(library, {track.id: 4})
    create_playlist(library, "Evening", [track.id])


def history(library, path):
    track = find_track(library, path)
    return (
        track.plays,
        track.opinion == Opinion.LOVED,
        track.rating,
        "rainy" in known_tags(library, track),
        sum(playlist.track_ids.count(track.id) for playlist in all_playlists(library)),
    )


USED, UNUSED = (1, True, 4, True, 1), (0, False, 0, False, 0)


def listed(library):
    return {Path(os.fsdecode(track.path)): track.status for track in all_tracks(library)}


@pytest.fixture
def original(tmp_path, empty_library, scan):
    path = song(tmp_path / "music/Band/a.mp3")
    scan(empty_library, tmp_path / "music")
    use(empty_library, path)
    return path


def test_a_copied_collection_takes_over_when_the_original_goes(
    original, empty_library, scan, tmp_path
):
    scan(empty_library, shutil.copytree(tmp_path / "music", tmp_path / "copy"))
    copy = tmp_path / "copy/Band/a.mp3"
    assert history(empty_library, copy) == UNUSED
    (tmp_path / "music").rename(tmp_path / "away")
    scan(empty_library)
    assert (listed(empty_library), history(empty_library, copy)) == ({copy: "ready"}, USED)
    assert missing_by_root(empty_library) == []

    (tmp_path / "away").rename(tmp_path / "music")  # it was only a drive that was away
    assert "Analysing" not in scan(empty_library)
    assert [history(empty_library, path) for path in (original, copy)] == [USED, UNUSED]

    shutil.rmtree(tmp_path / "music")
    scan(empty_library)
    forget_missing(empty_library)
    assert history(empty_library, copy) == USED


def test_two_histories_of_one_recording_merge(original, empty_library, scan, tmp_path):
    copy = Path(shutil.copy(original, tmp_path / "music/b.mp3"))
    scan(empty_library)
    use(empty_library, copy, plays=2)
    original.unlink()
    scan(empty_library)
    assert history(empty_library, copy) == (3, True, 4, True, 2)
    assert empty_library.value("SELECT count(*) FROM listens") == 3


def test_forgetting_a_folder_leaves_its_history_with_the_copy(
    original, empty_library, scan, tmp_path
):
    scan(empty_library, shutil.copytree(tmp_path / "music", tmp_path / "new"))
    forget_root(empty_library, all_roots(empty_library)[0])
    assert history(empty_library, tmp_path / "new/Band/a.mp3") == USED
    assert len(listed(empty_library)) == 1


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("first", "second"), [("a.mp3", "b.flac"), ("a.flac", "b.mp3")])
def test_another_encoding_takes_over(empty_library, scan, tmp_path, first, second, named):
    first = song(tmp_path / "music" / first, named=named)
    scan(empty_library, first.parent)
    use(empty_library, first)
    first.unlink()
    second, other = song(first.with_name(second), named=named), first.with_name("c.flac")
    song(other, 3, named=False)
    scan(empty_library)
    assert listed(empty_library) == {second: "ready", other: "ready"}
    assert [history(empty_library, path) for path in (second, other)] == [USED, UNUSED]


@pytest.mark.parametrize("named", [True, False])
def test_a_stranger_at_the_path_inherits_nothing(original, empty_library, scan, tmp_path, named):
    original.rename(tmp_path / "aside.mp3")
    song(original, 3, named=named)
    scan(empty_library)
    assert (listed(empty_library), history(empty_library, original)) == (
        {original: "ready"},
        UNUSED,
    )
    back = (tmp_path / "aside.mp3").rename(original.with_name("back.mp3"))
    assert "Analysing" not in scan(empty_library)
    assert [history(empty_library, path) for path in (back, original)] == [USED, UNUSED]


def test_a_trimmed_file_with_the_same_names_is_the_same_track(original, empty_library, scan):
    write_audio(original, sound("calm")[: 2 * RATE], title="Song 0", artist="Band")
    assert scan(empty_library).count("Analysing") == 1
    assert history(empty_library, original) == USED


@pytest.mark.parametrize("silence", [1.5, 9])
def test_wavs_that_open_in_silence_are_told_apart(empty_library, scan, tmp_path, silence):
    def write(name, seed):
        samples = sound("calm", seed, seconds=silence + 2)
        samples[: int(silence * RATE)] = 0
        return write_audio(tmp_path / "music" / name, samples)

    first = write("a.wav", 1)
    scan(empty_library, first.parent)
    use(empty_library, first)
    first.unlink()
    second = write("b.wav", 2)
    assert scan(empty_library).count("Analysing") == 1
    assert history(empty_library, second) == UNUSED


@needs_links
@pytest.mark.parametrize("moved", ["music", "music/Band"])
def test_a_folder_that_left_a_link_behind_works_by_its_new_path(
    original, empty_library, scan, tmp_path, moved
):
    (tmp_path / moved).rename(tmp_path / "new")
    (tmp_path / moved).symlink_to(tmp_path / "new")
    path = original.resolve()
    assert history(empty_library, path) == USED
    assert "Analysing" not in scan(empty_library, tmp_path / "new")
    assert (listed(empty_library), history(empty_library, original)) == ({path: "ready"}, USED)


def test_a_drive_inside_a_folder_goes_offline_and_its_files_are_not_deleted(
    original, empty_library, scan, tmp_path
):
    song(tmp_path / "music/other.mp3", 1)
    empty_library.set_setting(
        "mounts", [f"{original.parent}{os.sep}"]
    )  # as a scan finds a real one
    original.unlink()
    scan(empty_library)
    assert listed(empty_library)[original] == "offline"


class Collection:
    """Files on disk, and a model of which song each holds and how often each song was played."""

    def __init__(self, folder, encodings, library, rng):
        self.library, self.rng, self.encodings = library, rng, encodings
        self.roots, self.aside = [folder / "one", folder / "two"], folder / "aside"
        self.songs, self.plays, self.away = {}, Counter(), None
        for parent in (*self.roots, self.aside):
            parent.mkdir()
            (parent / "notes.txt").touch()
        for number in range(4):
            self.put(number, self.roots[0] / f"{number}.flac")

    def put(self, number, path):
        shutil.copy(self.encodings[number, path.suffix], path)
        self.songs[path] = number

    def spot(self, suffix):
        """It may be taken, and then its song is overwritten."""
        parent = self.rng.choice([one for one in (*self.roots, self.aside) if one.exists()])
        return parent / f"{self.rng.randrange(4)}{suffix}"

    def change(self):
        rng, at_hand = self.rng, sorted(filter(Path.exists, self.songs))
        path = rng.choice(at_hand) if at_hand else None
        match rng.choice(["move", "copy", "delete", "retag", "convert", "add", "drive"]):
            case "drive" if self.away:
                self.away = self.away.with_suffix(".away").rename(self.away) and None
            case "drive":
                self.away = rng.choice(self.roots)
                self.away.rename(self.away.with_suffix(".away"))
            case "move" | "copy" as how if path and (target := self.spot(path.suffix)) != path:
                (shutil.move if how == "move" else shutil.copy)(path, target)
                self.songs[target] = self.songs.pop(path) if how == "move" else self.songs[path]
            case "delete" | "convert" as how if path:
                path.unlink()
                number = self.songs.pop(path)
                if how == "convert":
                    self.put(number, self.spot(".mp3" if path.suffix == ".flac" else ".flac"))
            case "retag" if path:
                retag(path, comments="x" * rng.randrange(20_000))
            case _:
                self.put(rng.randrange(4), self.spot(".flac"))

    def playable(self):
        return {
            path: number
            for path, number in sorted(self.songs.items())
            if path.exists() and path.parent != self.aside
        }

    def play_one(self):
        if playable := self.playable():
            path = self.rng.choice(list(playable))
            use(self.library, path)
            self.plays[playable[path]] += 1

    def check(self):
        playable, statuses = self.playable(), listed(self.library)
        assert {path for path in statuses if statuses[path] == "ready"} == set(playable)
        for path in statuses.keys() - playable.keys():
            assert path.parent == self.away
        titles = {f"Song {number}" for number in playable.values()}
        assert not titles & {t.title for t in all_tracks(self.library) if t.status == "offline"}
        places = [playlist.track_ids[0] for playlist in all_playlists(self.library)]
        assert len(places) == self.plays.total()
        placed = Counter(t.title for t in tracks_by_id(self.library, places) if t.available)
        for number in set(playable.values()):
            own = [history(self.library, path) for path in playable if playable[path] == number]
            plays = self.plays[number]
            assert (sum(one[0] for one in own), placed[f"Song {number}"]) == (plays, plays)
            assert all(one[1:4] == (USED if one[0] else UNUSED)[1:4] for one in own)


@pytest.fixture(scope="module")
def encodings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encodings")
    return {
        (number, suffix): song(folder / f"{number}{suffix}", number)
        for number in range(4)
        for suffix in (".flac", ".mp3")
    }


@pytest.mark.parametrize("seed", range(6))
def test_history_follows_the_music_through_any_file_operations(
    empty_library, scan, tmp_path, encodings, seed
):
    collection = Collection(tmp_path, encodings, empty_library, random.Random(seed))
    scan(empty_library, *collection.roots)
    for _ in range(10):
        collection.play_one()
        for _ in range(3):
            collection.change()
        scan(empty_library)
        collection.check()


@pytest.fixture
def image(tmp_path):
    return write_image(tmp_path / "music/Tide/image.flac")


def histories(library, image):
    return [history(library, Path(os.fsdecode(t.address))) for t in find_tracks(library, image)]


def playlist_titles(library):
    return [
        [track.title for track in tracks_by_id(library, playlist.track_ids)]
        for playlist in all_playlists(library)
    ]


def split(image):
    """As a splitting program does, after which the owner deletes the image."""
    samples = read_samples(bytes(image))
    for title, start in TRACKS.items():
        piece = samples[start * RATE :][: 4 * RATE]
        write_audio(image.with_name(f"{title}.flac"), piece, title=title, artist="Owls")
    image.unlink()


def test_an_images_history_goes_to_each_of_its_tracks(image, empty_library, scan):
    scan(empty_library, image.parent)
    use(empty_library, image)
    write_sheet(image)
    scan(empty_library)
    assert histories(empty_library, image) == [USED] * 3
    assert playlist_titles(empty_library) == [list(TRACKS)]
    assert empty_library.value("SELECT count(*) FROM listens") == 1
    assert missing_by_root(empty_library) == []


def test_a_sheet_that_goes_and_returns_changes_nothing(image, empty_library, scan):
    sheet = write_sheet(image)
    scan(empty_library, image.parent)
    use(empty_library, Path(f"{image}#2"))
    sheet.write_text("TRACK")
    scan(empty_library)
    assert (histories(empty_library, image), playlist_titles(empty_library)) == (
        [USED],
        [["image"]],
    )
    write_sheet(image)
    scan(empty_library)
    assert histories(empty_library, image) == [UNUSED, USED, UNUSED]
    assert playlist_titles(empty_library) == [["Noon"]]


def test_a_corrected_sheet_keeps_its_tracks_and_only_moved_ones_are_analysed(
    image, empty_library, scan
):
    write_sheet(image)
    scan(empty_library, image.parent)
    use(empty_library, Path(f"{image}#2"))
    write_sheet(image, {"Dawn": 0, "Midday": 4, "Night": 8.5})
    assert scan(empty_library).count("Analysing") == 2
    assert histories(empty_library, image) == [UNUSED, USED, UNUSED]


@pytest.mark.parametrize("original_is_cut", [True, False])
def test_a_copy_of_an_image_takes_over_even_if_only_one_has_the_sheet(
    image, empty_library, scan, tmp_path, original_is_cut
):
    copy = shutil.copytree(image.parent, tmp_path / "music/Copy") / image.name
    write_sheet(image if original_is_cut else copy)
    scan(empty_library, tmp_path / "music")
    use(empty_library, image)
    shutil.rmtree(image.parent)
    scan(empty_library)
    forget_missing(empty_library)
    assert set(histories(empty_library, copy)) == {USED}


SHEETS = [
    TRACKS,
    {"Morning": 0, "Midday": 4.2, "Night": 7.9},
    {"Morning and noon": 0, "Night": 8},
    {"Faulty": 5, "Sheet": 0},
    None,
]


@pytest.mark.parametrize("seed", [4, 9, 17])
def test_history_follows_the_music_through_any_sheets_and_a_split(image, empty_library, scan, seed):
    rng, plays, loved, library = random.Random(seed), Counter(), set(), empty_library

    def songs_in(track):
        return [song for song, at in TRACKS.items() if track.start < at + 2 < (track.end or 12)]

    scan(library, image.parent.parent)
    for starts in [*rng.choices(SHEETS, k=7), TRACKS]:
        track = rng.choice(find_tracks(library, image))
        if rng.random() < 0.6:
            use(library, Path(os.fsdecode(track.address)))
            loved.update(songs_in(track))
            plays.update(songs_in(track))
        write_sheet(image, starts) if starts else image.with_suffix(".cue").unlink(missing_ok=True)
        if rng.random() < 0.3:
            image = image.parent.rename(image.parent.with_name(f"{rng.random()}")) / image.name
        scan(library)
        assert all(playlist_titles(library))
        for track, found in zip(
            find_tracks(library, image), histories(library, image), strict=True
        ):
            most = max(plays[song] for song in songs_in(track))
            assert found[:4] == (most, *(USED if loved & {*songs_in(track)} else UNUSED)[1:4])
    assert Counter(title for titles in playlist_titles(library) for title in titles) == plays
    before = histories(library, image)
    split(image)
    scan(library)
    assert [history(library, image.with_name(f"{title}.flac")) for title in TRACKS] == before
    assert len(listed(library)) == 3
