"""CUE sheets, and images for them."""

import numpy as np

from tests.audio_files import sound, write_audio

STYLES = ("calm", "harsh", "beat")
TRACKS = {"Morning": 0, "Noon": 4, "Night": 8}


def index_time(seconds):
    frames = round(seconds * 75)
    return f"{frames // 4500:02}:{frames // 75 % 60:02}:{frames % 75:02}"


def sheet_text(starts=TRACKS, file="image.flac"):
    lines = ["REM DATE 1998", 'PERFORMER "Owls"', 'TITLE "Tide"', f'FILE "{file}" WAVE']
    for number, (title, start) in enumerate(starts.items(), 1):
        lines += [f"  TRACK {number:02} AUDIO", f'    TITLE "{title}"']
        lines += [f"    INDEX 01 {index_time(start)}"]
    return "\r\n".join([*lines, ""])


def write_sheet(image, starts=TRACKS):
    image.with_suffix(".cue").write_bytes(sheet_text(starts, image.name).encode())
    return image.with_suffix(".cue")


def write_image(path, seconds=4, **tags):
    """Three songs, one of each style."""
    songs = [sound(style, 40 + number, seconds) for number, style in enumerate(STYLES)]
    return write_audio(path, np.concatenate(songs), layout="mono", **tags)
