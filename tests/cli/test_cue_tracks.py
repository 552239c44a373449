"""The tracks of a CUE image are like any others."""

import errno
import os

import pytest

from musrec_desktop.core import genre_writing
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.editing import text_repair
from musrec_desktop.library.problems import problems
from musrec_desktop.library.roots import all_roots
from musrec_desktop.library.scan.walk import Walk
from musrec_desktop.library.tracks import find_tracks, tracks_by_id
from musrec_desktop.metadata import contents, cue_folders
from musrec_desktop.playlists.stored import all_playlists, create_playlist
from musrec_desktop.tags.user_labels import UserLabel, set_user_labels
from tests.cue_files import STYLES, TRACKS, sheet_text, write_image, write_sheet
from tests.factories import known_tags


@pytest.fixture
def image(library, scan, tmp_path):
    path = write_image(tmp_path / "new/image.flac")
    write_sheet(path)
    scan(library, path.parent)
    return path


def test_each_is_listed_and_analysed_by_its_own_sound(musrec, library, scan, image):
    # The artist guide knows a band of the sheet's name, which would join the three.
    image.with_suffix(".cue").write_text(sheet_text().replace("Owls", "Tawny Trio"))
    scan(library)
    listed = musrec("list", "--json", "path:image").lines
    assert [(one["title"], one["start"], one["duration"], one["path"]) for one in listed] == [
        (title, start, 4, str(image)) for title, start in TRACKS.items()
    ]
    answers = musrec("similar", image, "--each", "-n", 1, "--json").lines
    assert [answer["seeds"] for answer in answers] == [[f"{image}#{n}"] for n in (1, 2, 3)]
    assert tuple(answer["results"][0]["title"].split()[0] for answer in answers) == STYLES
    assert set(scan(library)) == {"Looking for changes"}
    assert genre_writing.propose(recommender_for(library), find_tracks(library, image)) == []


def test_a_command_names_one_by_its_number(musrec, image):
    for name in (f"{image}#2", f"{image.with_suffix('.cue')}#02"):
        assert [one["start"] for one in musrec("tags", name, "--json").lines] == [4]
    assert "image.flac has no track 4" in musrec("tags", f"{image}#4").err
    assert "holds 3 tracks; name one, as in image.flac#1" in musrec("journey", image, image).err


def test_playlists_keep_them_apart(musrec, library, image):
    def imported():
        assert musrec("import-playlist", m3u).code == 0
        return [t.title for t in tracks_by_id(library, max(all_playlists(library)).track_ids)]

    m3u = image.with_name("list.m3u")
    create_playlist(library, "Back", [track.id for track in find_tracks(library, image)][::-1])
    musrec("export-playlist", "Back", m3u)
    assert "start-time=4.000\n#EXTVLCOPT:stop-time=8.000\nimage.flac\n" in m3u.read_text()
    assert imported() == ["Night", "Noon", "Morning"]
    m3u.write_text(
        "image.flac#3\nimage.cue/track0002\nimage.flac#9\nimage.cue\nC:\\new\\image.flac\n"
    )
    assert imported() == ["Night", "Noon", *TRACKS, *TRACKS]


def test_namesakes_in_one_image_keep_their_own_tags_through_a_csv(musrec, library, scan, image):
    image.with_suffix(".cue").write_text(sheet_text().replace("Night", "Noon"))
    scan(library)
    csv, tracks = image.with_name("tags.csv"), find_tracks(library, image)
    set_user_labels(library, [UserLabel(tracks[2].id, "rainy", True)])
    musrec("export-tags", csv)
    library.rows("DELETE FROM owner_tags")
    musrec("import-tags", csv)
    assert ["rainy" in known_tags(library, track) for track in tracks] == [False, False, True]


def test_a_faulty_sheet_is_a_problem_until_it_is_mended(musrec, library, scan, image):
    sheet = write_sheet(image, {"a": 0, "b": 99})
    assert f"{sheet}: Track 2 starts at 1:39" in musrec("scan", "--jobs", 1).err
    assert set(scan(library)) == {"Looking for changes"}
    assert (len(find_tracks(library, image)), len(problems(library))) == (1, 1)
    write_sheet(image)
    scan(library)
    assert (len(find_tracks(library, image)), problems(library)) == (3, [])


def test_a_sheet_that_the_system_refuses_is_tried_again(library, image, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EIO, os.strerror(errno.EIO))

    def read():
        found, final = contents.read_contents(file.root.path, file.relative, file.sheets)
        return len(found.spans), [reason for _, reason in found.sheet_problems], final

    (file,) = Walk([root for root in all_roots(library) if root.holds(bytes(image))])
    with monkeypatch.context() as patch:
        patch.setattr(cue_folders, "read_text", refuse)
        assert read() == (1, ["Input/output error"], False)
    assert read() == (3, [], True)


def test_an_image_that_is_opened_without_its_folder_is_cut_too(empty_library, scan, image):
    scan(empty_library, image)
    assert [track.title for track in find_tracks(empty_library, image)] == list(TRACKS)


def test_a_sheet_whose_encoding_was_mistaken_can_be_repaired(library, scan, image):
    image.with_suffix(".cue").write_bytes(sheet_text().replace("Noon", "Ночь").encode("cp866"))
    scan(library)
    tracks = find_tracks(library, image)
    assert text_repair.preview(tracks, "cp866")[1].title == "Ночь" != tracks[1].title
    assert set(text_repair.repair(library, {one.id: "cp866" for one in tracks}).values()) == {""}
    scan(library)
    assert find_tracks(library, image)[1].title == "Ночь"
