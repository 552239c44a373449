import io
import json
from http.client import IncompleteRead
from urllib.parse import unquote

import av
import numpy as np
import platformdirs
import psutil
import pytest
from PIL import Image

from musrec_desktop.server import conversions, devices, transfers
from tests.audio_files import RATE, sound
from tests.server.app import App, until
from tests.server.conftest import ODD_TITLE


def decoded(data):
    """The codec's name, and the first channel at the tests' rate."""
    with av.open(io.BytesIO(data)) as container:
        resampler = av.AudioResampler("fltp", rate=RATE)
        frames = [one for frame in container.decode(audio=0) for one in resampler.resample(frame)]
        codec = container.streams.audio[0].codec_context.codec.canonical_name
        return codec, np.concatenate([frame.to_ndarray()[0] for frame in frames])


def test_a_file_is_streamed_as_it_is_with_ranges(reader):
    song, data = reader.ids()[ODD_TITLE], (reader.folder / "odds/b.mp3").read_bytes()
    for parameters in (
        {},
        {"format": "mp3", "maxBitRate": 128},
        {"format": "raw", "maxBitRate": 32},
    ):
        whole = reader.get("stream", id=song, **parameters)
        assert (whole.status, whole.getheader("Content-Type")) == (200, "audio/mpeg")
        assert whole.body == data
    for asked, expected in {"0-1": data[:2], "100-": data[100:], "-50": data[-50:]}.items():
        part = reader.get("stream", id=song, headers={"Range": f"bytes={asked}"})
        assert (part.status, part.body) == (206, expected)
    assert part.getheader("Content-Range") == f"bytes {len(data) - 50}-{len(data) - 1}/{len(data)}"
    assert reader.get("stream", id=song, headers={"Range": f"bytes={len(data)}-"}).status == 416
    for headers in ({"Range": "pages=2"}, {"Range": "bytes=5-", "If-Range": '"another"'}):
        assert reader.get("stream", id=song, headers=headers).body == data
    head = reader.get("stream", id=song, method="HEAD")
    assert (head.getheader("Content-Length"), head.body) == (str(len(data)), b"")


def test_a_download_is_the_file_itself_under_a_name_that_stays_text(reader):
    assert (
        reader.get("download", id=reader.ids()["Old"]).body
        == (reader.folder / "odds/a.wma").read_bytes()
    )
    name = reader.get("download", id=reader.ids()[ODD_TITLE]).getheader("Content-Disposition")
    assert name.isascii()
    assert unquote(name).endswith("''Zed feat. Owls - _b__Q_ & 'A'__b_ ]]_ é 音.mp3")


@pytest.mark.parametrize(
    ("title", "parameters", "codec", "kilobits", "seconds"),
    [
        ("Long", {"format": "opus", "maxBitRate": 64, "timeOffset": 50}, "opus", 64, 10),
        ("Long", {"maxBitRate": 100, "timeOffset": 55.5}, "mp3", 96, 4.5),
        ("calm song 0", {"format": "mp3"}, "mp3", 320, 4),
        (ODD_TITLE, {"maxBitRate": 64}, "mp3", 64, 4),
        ("Old", {"format": "raw"}, "mp3", 320, 4),
        ("Noon", {}, "mp3", 320, 4),
    ],
)
def test_conversions(reader, title, parameters, codec, kilobits, seconds):
    data = reader.get("stream", id=reader.ids()[title], **parameters).body
    found, samples = decoded(data)
    assert (found, len(samples) / RATE) == (codec, pytest.approx(seconds, abs=0.12))
    assert len(data) / seconds / 125 == pytest.approx(
        kilobits, rel=0.3 if codec == "opus" else 0.05
    )


def test_a_cue_track_is_its_own_part_of_the_image(reader):
    _, samples = decoded(reader.get("stream", id=reader.ids()["Night"], format="opus").body)
    expected = sound("beat", 42)[: len(samples)]
    assert len(samples) == pytest.approx(4 * RATE, abs=50)
    assert np.corrcoef(samples, expected)[0, 1] > 0.95
    assert samples.std() == pytest.approx(expected.std(), rel=0.05)


def test_an_app_can_resume_a_conversion_even_after_it_was_discarded(reader, monkeypatch):
    monkeypatch.setattr(conversions, "_FILES_KEPT", 0)
    for codec in ("opus", "mp3"):
        asked = {"id": reader.ids()["Long"], "format": codec, "timeOffset": 48}
        whole = reader.get("stream", **asked).body
        rest = reader.get("stream", headers={"Range": "bytes=5000-"}, **asked)
        assert (rest.status, rest.body) == (206, whole[5000:])


def test_too_many_conversions_are_refused_and_a_vanished_app_leaves_nothing(reader, monkeypatch):
    folder = platformdirs.user_cache_path("musrec") / "conversions"
    monkeypatch.setattr(conversions, "_FILES_KEPT", 0)
    connection = reader.connect()
    connection.request("GET", reader.path("stream", id=reader.ids()["Long"], format="opus"))
    assert connection.getresponse().read(4) == b"OggS"
    monkeypatch.setattr(conversions, "MAX_UNFINISHED", 0)
    refused = reader.get("stream", id=reader.ids()["Long"], format="mp3", f="json")
    assert refused.status == 503
    assert "Too many" in json.loads(refused.body)["subsonic-response"]["error"]["message"]
    connection.close()
    until(lambda: not list(folder.glob("*/*")))


def test_a_stream_ends_when_its_device_is_revoked_or_stops_reading(
    serve, library, monkeypatch, tmp_path
):
    app = serve(library)
    big = tmp_path / "big.flac"
    with big.open("wb") as file:
        file.truncate(200_000_000)  # more than any socket's buffers hold
    monkeypatch.setattr(
        "musrec_desktop.server.view.View.track",
        lambda view, _: next(iter(view.catalogue))._replace(path=bytes(big)),
    )
    guest = App(app.listener.addresses[0], devices.pair(library, "Guest"))
    connection = guest.connect()
    connection.request("GET", guest.path("stream", id=1))
    response = connection.getresponse()
    devices.revoke(library, "guest")
    with pytest.raises((IncompleteRead, ConnectionError)):
        response.read()

    monkeypatch.setattr(transfers, "STALLED_SECONDS", 0.05)
    connection = app.connect()
    connection.request("GET", app.path("stream", id=1))
    response = connection.getresponse()
    until(lambda: str(big) not in [one.path for one in psutil.Process().open_files()])
    with pytest.raises((IncompleteRead, ConnectionError)):
        response.read()

    big.write_bytes(b"not audio")
    assert str(tmp_path) not in app.reply("stream", id=1, format="mp3")["error"]["message"]
    big.unlink()
    assert app.error("stream", id=1) == app.error("getLyricsBySongId", id=1) == 70


def test_covers_come_at_any_size(reader):
    album = reader.ids("album")["Odds"]
    assert (
        reader.get("getCoverArt", id=album).body == (reader.folder / "odds/cover.png").read_bytes()
    )
    for owner in (album, reader.ids()["Old"], reader.ids("artist")["Various Artists"]):
        picture = Image.open(io.BytesIO(reader.get("getCoverArt", id=owner, size=90).body))
        assert picture.size == (90, 60)
        assert picture.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=4)
    assert Image.open(io.BytesIO(reader.get("getCoverArt", id=album, size=10**9).body)).width == 600
    assert reader.error("getCoverArt", id=reader.ids("album")["Calm A album"]) == 70


def test_lyrics(reader):
    (lyrics,) = reader("getLyricsBySongId", id=reader.ids()[ODD_TITLE])["structuredLyrics"]
    assert lyrics["synced"]
    assert lyrics["line"] == [
        {"value": "One & two", "start": 1500},
        {"value": "Three", "start": 3000},
    ]
    assert reader.xml("getLyrics", artist="zed", title=ODD_TITLE)[0].text == "One & two\nThree"
    assert reader("getLyricsBySongId", id=reader.ids()["Old"]) == {"structuredLyrics": []}
    assert reader("getLyrics", artist="Nobody", title="Old") == reader("getLyrics") == {"value": ""}
