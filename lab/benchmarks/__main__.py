"""Every timing: python -m lab.benchmarks MUSIC..."""

import click

from lab.benchmarks import analysis, scale
from lab.options import music_folders, work_folder


@click.command()
@music_folders
@work_folder
@click.pass_context
def everything(context: click.Context, music, work) -> None:
    context.invoke(analysis.benchmark, music=music, work=work)
    context.invoke(scale.benchmark, work=work)


if __name__ == "__main__":
    everything()
