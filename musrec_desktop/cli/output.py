"""Tables and JSON on standard output; progress and notes on standard error."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from musrec_desktop.library.fields import Track
from musrec_desktop.runtime.progress import Job

_NARROWEST = 10


def note(text: str) -> None:
    click.echo(text, err=True)


def print_json(objects: Iterable[Mapping[str, Any]]) -> None:
    sys.stdout.writelines(f"{json.dumps(entry)}\n" for entry in objects)


def place_of(track: Track) -> dict[str, object]:
    """A track's `path` for JSON, with the `start` that tells a CUE image's tracks apart."""
    return {"path": os.fsdecode(track.path)} | ({"start": track.start} if track.cue_track else {})


def names_of(track: Track) -> dict[str, object]:
    return {**place_of(track), "artist": track.artist, "title": track.title}


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print aligned columns that fit a terminal. rich's tables take minutes on a big library."""
    from rich.cells import cell_len, set_cell_size

    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
        while sum(widths) > room and max(widths) > _NARROWEST:
            widths[widths.index(max(widths))] -= 1
    texts = ["  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines]
    click.secho(texts[0], bold=True)
    sys.stdout.writelines(f"{text}\n" for text in texts[1:])


def run_with_progress(job: Job) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (
        *Progress.get_default_columns()[:2],
        MofNCompleteColumn(),
        Progress.get_default_columns()[3],
    )
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4) as bars:
        tasks = {}
        for activity, done, total, _ in job:
            if activity not in tasks:
                tasks[activity] = bars.add_task(activity, total=total)
            bars.update(tasks[activity], completed=done, total=total)
