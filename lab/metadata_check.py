"""Compare the metadata reader with ffprobe: python -m lab.metadata_check [FOLDER...]

It checks a file of every format that FFmpeg can write, and all the music in the folders.
Lengths are compared with a full decode, since ffprobe may only estimate them.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from musrec_desktop.metadata.formats import AUDIO_SUFFIXES
from musrec_desktop.metadata.reading import read_metadata
from musrec_desktop.text import one_line

_FIELDS = {
    "title": "Marée 夜", "artist": "Tin Owls", "album": "Low Tide", "album_artist": "Kelp",
    "composer": "Zoe Abel", "genre": "Jazz", "date": "1998", "track": "4", "disc": "2",
}  # fmt: skip
_SAMPLES = {
    "a.aac": "-write_id3v2 1", "ape.aac": "-write_apetag 1", "a.aiff": "-write_id3v2 1",
    "plain.aiff": "", "a.caf": "", "a.flac": "", "a.m4a": "", "alac.m4a": "-c:a alac",
    "keys.m4a": "-movflags use_metadata_tags", "dash.m4a": "-movflags frag_keyframe+empty_moov",
    "a.mka": "", "a.mp2": "", "a.mp3": "", "v3.mp3": "-id3v2_version 3",
    "vbr.mp3": "-q:a 2 -write_xing 0", "a.mp4": "", "flac.oga": "-c:a flac", "a.ogg": "",
    "a.opus": "", "a.spx": "", "a.tta": "", "a.wav": "", "rf64.wav": "-rf64 always",
    "adpcm.wav": "-c:a adpcm_ms", "a.webm": "", "live.webm": "-live 1", "a.wma": "", "a.wv": "",
}  # fmt: skip
_RATE, _SECONDS_APART = 8000, 0.25


def _run(*command: str | Path) -> bytes:
    return subprocess.run(command, check=True, capture_output=True).stdout


def _write_samples(folder: Path) -> None:
    source = ["-f", "lavfi", "-i", "anoisesrc=d=9:r=48000", "-af", "adelay=2000"]
    fields = [word for name, text in _FIELDS.items() for word in ("-metadata", f"{name}={text}")]
    for name, options in _SAMPLES.items():
        _run("ffmpeg", *source, *fields, *options.split(), folder / name)


def disagreements(path: Path) -> list[str]:
    """Where ffprobe finds a value, and musrec another or none."""
    probed = json.loads(_run("ffprobe", "-of", "json", "-show_format", "-show_streams", path))
    audio = next(stream for stream in probed["streams"] if stream["codec_type"] == "audio")
    tags = audio.get("tags", {}) | probed["format"].get("tags", {})
    theirs = {name.lower(): one_line(text) for name, text in tags.items()}
    read = read_metadata(os.fsencode(path), b"")
    ours = {
        "title": read.title, "artist": read.artist_lines, "album": read.album,
        "album_artist": read.album_artist, "composer": read.composer, "genre": read.genre_lines,
        "date": read.release_year, "track": read.number, "disc": read.disc,
    }  # fmt: skip
    found = [
        f"{name} is {value!r}, not {theirs[name]!r}"
        for name, value in ours.items()
        if theirs.get(name) and not _agrees(value, theirs[name])
    ]
    decoded = _run("ffmpeg", "-i", path, "-vn", "-ac", "1", "-ar", str(_RATE), "-f", "u8", "-")
    if abs(len(decoded) / _RATE - read.duration) > _SECONDS_APART:
        found.append(f"it lasts {read.duration:.2f} s, not {len(decoded) / _RATE:.2f} s")
    return found


def _agrees(value: object, text: str) -> bool:
    if isinstance(value, int):
        return text.lstrip("0").startswith(str(value))
    return str(value).replace("\n", ";").replace("; ", ";") == text.replace("; ", ";")


def main() -> None:
    with TemporaryDirectory() as samples:
        _write_samples(Path(samples))
        paths = sorted(Path(samples).iterdir())
        for folder in map(Path, sys.argv[1:]):
            paths += sorted(p for p in folder.rglob("*") if p.suffix.lower() in AUDIO_SUFFIXES)
        faults = {path: found for path in paths if (found := disagreements(path))}
    for path, found in faults.items():
        print(f"{path}: {'; '.join(found)}")
    print(f"{len(paths) - len(faults)} of {len(paths)} files agree")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
