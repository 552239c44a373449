from urllib.parse import quote
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.errors import UserError
from musrec_desktop.metadata import playlist_formats
from musrec_desktop.metadata.playlist_formats import read_playlist

XSPF = '<?xml version="1.0"?>\n<playlist xmlns="http://xspf.org/ns/0/"><trackList>{}</trackList></playlist>'
paths = st.lists(st.text("aé音 %#&<=?+", max_size=6).map("/m/{}.mp3".format), max_size=12)


def read(folder, data):
    (folder / "list").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_playlist(folder / "list").paths


@given(paths, st.randoms(), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["File", "file"]))
def test_pls_entries_go_by_their_numbers(tmp_path_factory, paths, random, newline, key):
    lines = [f"{key}{n}={path}{newline}Title{n}=File9=x" for n, path in enumerate(paths, 1)]
    random.shuffle(lines)
    assert read(tmp_path_factory.getbasetemp(), newline.join(["[playlist]", *lines])) == paths


@given(paths, st.sampled_from(["file://", ""]), st.sampled_from(["utf-8", "utf-16"]))
def test_xspf_gives_each_tracks_first_location(tmp_path_factory, paths, scheme, encoding):
    tracks = "".join(
        f"<track><title>t</title><location>\n{scheme}{escape(quote(path, '/&'))}</location>"
        "<location>/second.mp3</location></track>"
        for path in paths
    )
    assert read(tmp_path_factory.getbasetemp(), XSPF.format(tracks).encode(encoding)) == paths


@given(
    st.sampled_from([b"[playlist]\nFile", b"<playlist><trackList><track>"]), st.binary(max_size=40)
)
def test_any_bytes_are_read_or_refused_clearly(tmp_path_factory, start, junk):
    try:
        assert all(
            isinstance(path, str) for path in read(tmp_path_factory.getbasetemp(), start + junk)
        )
    except UserError as error:
        assert "list" in str(error)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE playlist [<!ENTITY a "b">]><playlist>&a;</playlist>', "XML entities"),
        ('<?wpl version="1.0"?><smil></smil>', "not in M3U, PLS or XSPF format"),
        ("<playlist><trackList>", "XML is faulty .*line 1"),
        ("<playlist>" + "<a>" * 200, "nested too deeply"),
        ("#EXTM3U\n#EXT-X-VERSION:3\na.ts\n", "web stream"),
        ("a.mp3\n" * 4, "over 3 entries"),
        ("[playlist]\n" + "File1=a.mp3\n" * 4, "over 3 entries"),
        (XSPF.format("<track><location>a</location></track>" * 4), "over 3 entries"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(playlist_formats, "MAX_PLAYLIST_ENTRIES", 3)
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text)


def test_vlcs_times_in_xspf_name_a_part_of_a_file(tmp_path):
    options = "<vlc:option>start-time=25.4</vlc:option><vlc:option>stop-time=50</vlc:option>"
    track = f"<track><location>a.flac</location><extension>{options}</extension></track>"
    assert read(tmp_path, XSPF.format(track)) == ["a.flac#t=25.4"]
