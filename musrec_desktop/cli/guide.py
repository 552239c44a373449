"""`musrec guide`"""

import click

from musrec_desktop.cli import options
from musrec_desktop.cli.output import print_json
from musrec_desktop.tags.guide import GuideArtist
from musrec_desktop.tags.guide_matching import match_credit
from musrec_desktop.text import one_line

_UNKNOWN = GuideArtist("", (), ())


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@options.as_json
def guide(names: tuple[str, ...], as_json: bool) -> None:
    """Show what the built-in artist guide says of each name. It needs no music.

    The guide is model-labelled, so it can be wrong. Quote a name of several words.
    """
    for query in names:
        name, tags, similar, _ = next(iter(match_credit(query).artists), _UNKNOWN)
        if as_json:
            print_json([{"query": query, "name": name or None, "tags": tags, "similar": similar}])
        elif name:
            click.echo(f"{name}: {', '.join(tags)}")
            if similar:
                click.echo(f"  Similar: {'; '.join(similar)}")
        else:
            click.echo(f"{one_line(query)}: not in the guide")
