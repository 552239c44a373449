"""`musrec [PATH...]`, which opens the window"""

from pathlib import Path

import click

from musrec_desktop.ui.launch import launch


@click.command("open")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--restore", is_flag=True, hidden=True)  # for the window, as it starts itself again
@click.pass_obj
def open_window(library_path: Path | None, paths: tuple[Path, ...], restore: bool) -> None:
    """Open the window, add these folders and play these files."""
    launch(library_path, [path.absolute() for path in paths], restoring=restore)
