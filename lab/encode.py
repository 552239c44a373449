"""Making test collections from full-length music with the ffmpeg command."""

import subprocess
from pathlib import Path

import mutagen

from lab.corpus import audio_files

FORMATS = {
    "MP3 320": (".mp3", "-b:a", "320k"),
    "MP3 V2": (".mp3", "-q:a", "2"),
    "FLAC": (".flac", "-sample_fmt", "s16"),
    "Vorbis": (".ogg", "-q:a", "5"),
    "Opus": (".opus", "-b:a", "128k", "-ar", "48000"),
    "AAC": (".m4a", "-b:a", "192k", "-aac_coder", "fast"),
    "ALAC": (".m4a", "-c:a", "alac", "-sample_fmt", "s16p"),
    "WAV": (".wav",),
    "AIFF": (".aiff",),
    "WMA": (".wma", "-b:a", "160k"),
    "WavPack": (".wv", "-sample_fmt", "s16p"),
}


POOR_FORMATS = {
    "Opus 24k": (".opus", "-b:a", "24k", "-ac", "1", "-ar", "48000"),
    "Quiet at 22 kHz": (".flac", "-af", "volume=-20dB", "-ar", "22050"),
}


def songs(folders: tuple[Path, ...], count: int) -> list[Path]:
    """Tracks of 2.5 to 7 minutes, spread evenly over the folders."""
    found = [path for path in audio_files(folders) if 150 < mutagen.File(path).info.length < 420]
    return found[:: max(1, len(found) // count)][:count]


def encode(source: Path, folder: Path, format_name: str) -> Path:
    """Reuses an earlier encoding."""
    suffix, *options = (FORMATS | POOR_FORMATS)[format_name]
    target = folder / format_name / f"{source.parent.name} {source.stem}{suffix}"
    if not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = folder / f"draft{suffix}"
        command = [
            "ffmpeg",
            "-v",
            "error",
            "-y",
            "-i",
            source,
            "-vn",
            "-ar",
            "44100",
            *options,
            draft,
        ]
        subprocess.run(command, check=True)
        draft.replace(target)
    return target
