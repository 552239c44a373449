import av
import numpy as np

from tests.audio_files import sound, write_audio


def write_video(path, video_codec, audio_codec):
    with av.open(str(path), "w") as container:
        video = container.add_stream(video_codec, 10, width=16, height=16)
        audio = container.add_stream(audio_codec, 48_000, layout="mono")
        samples = av.AudioFrame.from_ndarray(np.zeros((1, 4800), np.float32), "flt", "mono")
        samples.sample_rate = 48_000
        for stream, frame in [(video, av.VideoFrame(16, 16, "yuv420p")), (audio, samples)]:
            container.mux([*stream.encode(frame), *stream.encode(None)])


def test_a_scan_lists_audio_in_video_containers_and_counts_what_it_leaves_out(musrec, tmp_path):
    folder, library = tmp_path / "music", tmp_path / "new.db"
    codecs = {"mka": "flac", "mp4": "aac", "tta": "tta", "webm": "libopus"}
    for ending, codec in codecs.items():
        write_audio(folder / f"song.{ending}", sound("calm"), codec=codec, muxed={"title": ending})
    write_video(folder / "clip.mp4", "mpeg4", "aac")
    write_video(folder / "clip.webm", "libvpx", "libopus")
    for name in ("a.MID", "b.mid", "notes.txt"):
        (folder / name).touch()
    for _ in range(2):
        said = musrec("scan", folder, "--jobs", 1, at=library).err
        assert "Left out 4 video or other audio files: 2 .mid, 1 .mp4, 1 .webm." in said
    listed = musrec("list", "--json", at=library).lines
    assert {track["title"]: track["status"] for track in listed} == dict.fromkeys(codecs, "ready")
