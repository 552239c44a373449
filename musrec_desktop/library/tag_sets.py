"""Tags as their sources gave them, one set for each subject and source."""

import json
from collections.abc import Mapping

from musrec_desktop.library.database import Library
from musrec_desktop.library.subjects import Subject
from musrec_desktop.library.tag_cleaning import tag_name

IMPORTED = "import"

Weights = Mapping[str, float]  # 0 to 100, by the source's own spelling


def read_tag_sets(library: Library, subject_key: str) -> dict[str, Weights]:
    """By source."""
    rows = library.rows("SELECT source, weights FROM tag_sets WHERE subject = ?", [subject_key])
    return {source: json.loads(weights) for source, weights in rows}


def has_tags_from(library: Library, source: str) -> bool:
    return bool(library.value("SELECT 1 FROM tag_sets WHERE source = ?", [source]))


def store_tag_set(library: Library, subject: Subject, source: str, weights: Weights) -> None:
    packed = json.dumps(weights, ensure_ascii=False, separators=(",", ":"))
    with library.writing() as db:
        db.execute("REPLACE INTO tag_sets VALUES (?, ?, ?)", [subject.key, source, packed])


def add_imported(library: Library, imported: Mapping[Subject, Weights]) -> None:
    """All or nothing. A tag that was imported before takes its new weight."""
    with library.writing():
        for subject, weights in imported.items():
            keys = {tag_name(name).key for name in weights}
            earlier = read_tag_sets(library, subject.key).get(IMPORTED, {})
            kept = {
                name: weight for name, weight in earlier.items() if tag_name(name).key not in keys
            }
            store_tag_set(library, subject, IMPORTED, {**kept, **weights})
