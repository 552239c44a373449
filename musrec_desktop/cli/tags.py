"""`musrec tags`, `import-tags` and `export-tags`"""

from pathlib import Path

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import note, place_of, print_json, print_table
from musrec_desktop.core.answers import recommender_for
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import tracks_at
from musrec_desktop.recommend.method_names import DEFAULT_METHOD
from musrec_desktop.recommend.refit import refit_if_needed
from musrec_desktop.runtime.workers import core_count
from musrec_desktop.tags import tag_export, tag_import
from musrec_desktop.tags.merging import Tag


@click.command()
@options.files
@options.count(10, "At most this many inferred tags.")
@options.method
@options.as_json
@options.with_library
def tags(library: Library, files: tuple[Path, ...], count: int, method: str, as_json: bool) -> None:
    tracks = tracks_at(library, files)
    recommender = recommender_for(library, method)
    for track in tracks:
        found = recommender.tags(track, count)
        if as_json:
            print_json([{**place_of(track), "tags": list(map(_tag_entry, found))}])
        elif found:
            click.echo(track.headline)
            print_table(["Tag", "Kind", "Weight", "Source"], map(_tag_cells, found))
        else:
            click.echo(f"{track.headline}: no tags")


@click.command("import-tags")
@click.argument("csv", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@options.quiet_json
@options.with_library
def import_tags(library: Library, csv: Path) -> None:
    """Add tags from a CSV file.

    Its columns are artist, title, tag and weight (0 to 100). An empty title tags the artist.
    """
    note(str(tag_import.import_tags(library, csv)))
    refit_if_needed(library, DEFAULT_METHOD)  # so that the next question is answered at once


@click.command("export-tags")
@click.argument("csv", type=click.Path(dir_okay=False, path_type=Path))
@options.with_library
def export_tags(library: Library, csv: Path) -> None:
    tag_export.export_tags(library, csv, core_count())


def _tag_entry(tag: Tag) -> dict[str, object]:
    weight = round(tag.weight, 2)
    return {
        "name": tag.name,
        "weight": weight,
        "source": tag.source,
        "doubted": tag.doubted,
        "kind": tag.kind,
    }


def _tag_cells(tag: Tag) -> list[str]:
    doubt = ", but does not sound like it" if tag.doubted else ""
    return [tag.name, tag.kind, f"{tag.weight:6.0f}", tag.source + doubt]
