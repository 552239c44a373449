"""Tables in Markdown, ready for docs/."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = (
        [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in line] for line in lines
    )
    return "".join(f"| {' | '.join(line)} |\n" for line in cells)
