"""How much of the library has known tags, and from where."""

from collections import Counter, defaultdict
from typing import NamedTuple

from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks, main_artist
from musrec_desktop.metadata.names import artist_key, is_somebody
from musrec_desktop.online.services import SERVICES
from musrec_desktop.tags.merging import FILE, OWNER, TagMerger
from musrec_desktop.tags.sources import IMPORTED
from musrec_desktop.tags.targets import targets_of
from musrec_desktop.text import counted

_SOURCES = {name: service.title for name, service in SERVICES.items()} | {
    FILE: "files' genres",
    IMPORTED: "imports",
    OWNER: "you",
}


class TagCoverage(NamedTuple):
    tracks: int
    tagged: int
    by_source: Counter[str]  # tracks, which may count for several sources
    artists: int
    artists_with_similar: int

    def __str__(self) -> str:
        if not self.tagged:
            text = "No track has known tags yet, so all tags are inferred from sound."
        else:
            sources = ", ".join(
                f"{_share(count, self.tracks)} from {_SOURCES.get(source, source)}"
                for source, count in self.by_source.most_common()
            )
            whole = f"{_share(self.tagged, self.tracks)} of {counted(self.tracks, 'track')}"
            text = f"Tags are known for {whole}: {sources}."
        if self.artists_with_similar:
            some = f"{self.artists_with_similar:,} of {counted(self.artists, 'artist')}"
            text += f" Similar artists are known for {some}."
        return text


def tag_coverage(library: Library) -> TagCoverage:
    sources_of = defaultdict(list)
    for key, source in library.rows("SELECT subject, source FROM tag_sets"):
        sources_of[key].append(source)
    tracks, merger = all_tracks(library), TagMerger(library)
    by_source: Counter[str] = Counter()
    tagged = 0
    for track in tracks:
        sources = {one for target in targets_of(track) for one in sources_of.get(target.key, ())}
        sources |= {FILE} if merger.genres(track) else set()
        sources |= {OWNER for _, accepted in merger.user_labels(track.id) if accepted}
        by_source.update(sources)
        tagged += bool(sources)
    artists = {artist_key(name) for name in set(map(main_artist, tracks)) if is_somebody(name)}
    listed = {subject for (subject,) in library.rows("SELECT subject FROM similar_lists")}
    return TagCoverage(len(tracks), tagged, by_source, len(artists), len(artists & listed))


def _share(part: int, whole: int) -> str:
    """A percentage that is never 0% for some, nor 100% for nearly all."""
    return "under 1%" if 100 * part < whole else f"{100 * part // whole}%"
