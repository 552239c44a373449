"""How far the artist guide can be trusted, and how much it covers: python -m lab.evaluation.guide

guide_second_labelling.tsv is model-labelled like the guide, for artists drawn from it at random,
without sight of their entries.
"""

from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np

from lab.hetrec import Hetrec
from lab.options import data_folder
from lab.report import table
from musrec_desktop.metadata.names import first_credit
from musrec_desktop.tags.guide import GuideArtist, find_artist
from musrec_desktop.tags.guide_matching import match_credit
from musrec_desktop.tags.guide_vocabulary import broad_genres, is_broad_genre, sections
from musrec_desktop.tags.normalising import tag_name

SECOND_LABELLING = Path(__file__).with_name("guide_second_labelling.tsv")
_LISTENER_BANDS = [(50, 10_000), (10, 49), (3, 9), (1, 2)]
_LEAST_TAGS = 5  # from listeners, to judge an artist by


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def genres_of(names: Iterable[str]) -> set[str]:
    """The keys of the broad genres that these tags are, or are styles of."""
    keys = {tag_name(genre).key for name in names for genre in broad_genres().get(name, [name])}
    return set(filter(is_broad_genre, keys | {tag_name(name).key for name in names}))


def shares_leading_genre(artist: GuideArtist, other_tags: Iterable[str]) -> bool | None:
    """Whether the other tags have the genre of the artist's first; None if either has no genre."""
    leading = next(filter(None, (genres_of([tag]) for tag in artist.tags)), None)
    others = genres_of(list(other_tags))
    return bool(leading & others) if leading and others else None


def mean(values: Iterable[float | None]) -> float:
    return float(np.mean([value for value in values if value is not None]))


def second_labelling() -> str:
    pairs = [
        (artist, tags.split("; "))
        for name, tags in rows(SECOND_LABELLING)
        if (artist := find_artist(name))
    ]

    def agrees(section: str) -> float:
        def within(tags: Iterable[str]) -> set[str]:
            return {tag for tag in tags if sections()[tag_name(tag).key] == section}

        both = ((within(artist.tags), within(tags)) for artist, tags in pairs)
        return mean(bool(first & second) for first, second in both if first and second)

    figures = {
        "The guide's tags that it has too": mean(
            len({*artist.tags} & {*tags}) / len(artist.tags) for artist, tags in pairs
        ),
        "The leading broad genre": mean(shares_leading_genre(*pair) for pair in pairs),
        **{f"Any of the {one}": agrees(one) for one in ("countries", "voices", "eras", "moods")},
    }
    return table([f"A second labelling of {len(pairs)}", "Agrees"], figures.items())


def against_listeners(hetrec: Hetrec) -> str:
    lines = []
    for least, most in _LISTENER_BANDS:
        ids = [one for one in hetrec.artists if least <= hetrec.listeners[one] <= most]
        found = [(find_artist(hetrec.artist_names[one]), hetrec.votes.get(one, {})) for one in ids]
        judged = [
            (artist, votes) for artist, votes in found if artist and len(votes) >= _LEAST_TAGS
        ]
        lines.append(
            [
                f"{least} to {min(most, max(hetrec.listeners.values()))}",
                len(ids),
                mean(bool(artist) for artist, _ in found),
                mean(mean(tag_name(t).key in votes for t in one.tags[:5]) for one, votes in judged),
                mean(shares_leading_genre(one, map(hetrec.names.get, v)) for one, v in judged),
            ]
        )
    return table(
        ["Listeners", "Artists", "In the guide", "First five tags", "Leading genre"], lines
    )


def popularity(hetrec: Hetrec) -> str:
    found = ((find_artist(hetrec.artist_names[one]), n) for one, n in hetrec.listeners.items())
    pairs = np.array([(artist.popularity, np.log(count)) for artist, count in found if artist])
    return f"Popularity and the logarithm of listeners: r = {np.corrcoef(pairs.T)[0, 1]:.2f}\n"


def coverage(folder: Path) -> str:
    shares = {}
    for path in sorted(folder.glob("*.tsv")):
        counts = [
            (bool(match_credit(first_credit(name)).artists), int(n)) for name, n in rows(path)
        ]
        shares[path.stem] = sum(n for known, n in counts if known) / sum(n for _, n in counts)
    return table(["Library", "Tracks known"], [*shares.items(), ("Mean", mean(shares.values()))])


@click.command()
@data_folder
def evaluate(data: Path) -> None:
    hetrec = Hetrec(data / "hetrec")
    print(second_labelling(), against_listeners(hetrec), popularity(hetrec), sep="\n")
    print(coverage(data / "libraries"))


if __name__ == "__main__":
    evaluate()
