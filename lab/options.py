"""Command-line parts that the lab's programs share."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
data_folder = click.argument("data", type=FOLDER)
music_folders = click.argument("music", nargs=-1, required=True, type=FOLDER)
library_file = click.argument(
    "path", metavar="LIBRARY", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
work_folder = click.option(
    "--work",
    type=click.Path(path_type=Path),
    default="build/lab",
    show_default=True,
    help="Where intermediate files are kept.",
)
clip_set = click.option(
    "--clips",
    type=click.Choice(["check", "train"]),
    default="check",
    help="Choose settings on train only. Its factors look too good, as the network learned them.",
)
