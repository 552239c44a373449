"""A library of any size: real, tiny, tagged MP3s, with made-up sounds and Last.fm-like tags."""

import io
import os
import struct
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.image import imsave
from scipy.special import expit

from musrec_desktop.audio.config import ANALYSER_VERSIONS, SOUND_SIZE
from musrec_desktop.library.analysis.analyses import store_analysis
from musrec_desktop.library.database import Library
from musrec_desktop.library.tracks import all_tracks
from musrec_desktop.online.similar_lists import store_similar
from musrec_desktop.recommend.linear_algebra import unit
from musrec_desktop.recommend.network_results import tag_priors
from musrec_desktop.tags.guide import all_artists
from musrec_desktop.tags.sources import store_tag_set
from musrec_desktop.tags.targets import targets_of
from tests.audio_files import sound, write_audio

TAGS, TRACKS_AN_ALBUM, ALBUMS_AN_ARTIST = 5000, 12.5, 3
_SYLLABLES = (
    "la", "ro", "mi", "ka", "ne", "sun", "dé", "tør", "bel", "shi", "an", "or", "vo", "ple",
    "dust", "ght", "ri", "mo", "ta", "lu",
)  # fmt: skip
_STYLES = 60
_SHARE_IN_GUIDE = 0.75
_MEASURES_AND_DATES = """
UPDATE tracks SET energy = id * 37 % 101, valence = id * 53 % 97, vocals = id * 71 % 103 % 101,
    measured_bpm = 60 + id * 89 % 127, added_at = added_at - id * 97 % 1499 * 86400
"""
_COMPILATION_EVERY = 13  # each track has another artist, which makes one artist to ten tracks
_SIMILAR, _FAVOURITES = 100, 200


def _words(rng: np.random.Generator, count: int) -> str:
    return " ".join(
        "".join(_SYLLABLES[at] for at in rng.integers(len(_SYLLABLES), size=3))
        for _ in range(count)
    ).title()


def _artist_names(rng: np.random.Generator) -> Iterator[str]:
    """Different names, most of which the artist guide knows."""
    real = [artist.name for artist in all_artists() if artist.name.replace(" ", "").isalnum()]
    for at in rng.permutation(len(real)):
        yield real[at] if rng.random() < _SHARE_IN_GUIDE else _words(rng, 2)
    while True:
        yield _words(rng, 2)


def _id3(**texts: object) -> bytes:
    """By hand, since mutagen would take minutes over so many files."""
    bodies = {name: b"\x01" + str(text).encode("utf-16") for name, text in texts.items()}
    frames = b"".join(
        name.encode() + struct.pack(">IH", len(body), 0) + body for name, body in bodies.items()
    )
    return (
        b"ID3\x03\x00\x00" + bytes(len(frames) >> shift & 127 for shift in (21, 14, 7, 0)) + frames
    )


def write_files(folder: Path, count: int, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    names = _artist_names(rng)
    sample = write_audio(
        folder / "sample.mp3",
        sound("beat", seconds=0.4),
        rate=22_050,
        options={"id3v2_version": "0"},
    )
    audio, cover = sample.read_bytes(), io.BytesIO()
    sample.unlink()
    imsave(cover, np.kron(rng.random((6, 6, 3)), np.ones((100, 100, 1))), format="jpeg")
    for album, numbers in enumerate(
        np.array_split(np.arange(count), round(count / TRACKS_AN_ALBUM))
    ):
        if not album % ALBUMS_AN_ARTIST:
            artist = next(names)
        fields = {
            "TPE1": artist,
            "TALB": _words(rng, 2),
            "TYER": rng.integers(1960, 2025),
            "TCON": rng.choice(tag_priors().built_in),
        }
        shelf = folder / artist / fields["TALB"]
        shelf.mkdir(parents=True, exist_ok=True)
        (shelf / "cover.jpg").write_bytes(cover.getvalue())
        for number in range(1, len(numbers) + 1):
            title = _words(rng, rng.integers(1, 4))
            if album % _COMPILATION_EVERY == _COMPILATION_EVERY - 1:
                fields |= {"TPE1": next(names), "TPE2": "Various Artists"}
            (shelf / f"{number:02} {title}.mp3").write_bytes(
                _id3(TIT2=title, TRCK=number, **fields) + audio
            )


def make_up_analyses_and_tags(library: Library, seed: int = 0) -> None:
    """Every artist has 30 tags, and half of the albums and songs have 20."""
    rng, tracks = np.random.default_rng(seed), all_tracks(library)
    artist_of = np.unique([track.artist for track in tracks], return_inverse=True)[1]
    style_of = artist_of % _STYLES
    centres = (
        rng.standard_normal((_STYLES, SOUND_SIZE))[style_of]
        + rng.standard_normal((artist_of.max() + 1, SOUND_SIZE))[artist_of] / 2
    )
    sounds = unit(centres + 0.6 * rng.standard_normal(centres.shape)).astype(np.float32)
    mfs, factors, built_in = (
        sounds @ rng.standard_normal((SOUND_SIZE, size), np.float32)
        for size in (40, tag_priors().factors.shape[1], len(tag_priors().built_in))
    )
    names = list(
        dict.fromkeys([*tag_priors().built_in, *(_words(rng, 2).lower() for _ in range(2 * TAGS))])
    )[:TAGS]
    seen = set()
    with library.writing() as db:
        db.execute("UPDATE tracks SET duration = 120 + id * 7919 % 240")
        for row, track in enumerate(tracks):
            network = np.hstack([sounds[row], factors[row] / 12, expit(1.5 * built_in[row] - 3)])
            results = {"mfs": mfs[row], "network": network}
            store_analysis(
                library, track.id, ANALYSER_VERSIONS, results=results, digest=os.urandom(32)
            )
            for target in set(targets_of(track)) - seen:
                seen.add(target)
                if target.scope == "artist" or rng.random() < 0.5:
                    ranks = (TAGS ** rng.random(30 if target.scope == "artist" else 20)).astype(int)
                    chosen = np.where(ranks < 100, ranks + style_of[row], ranks)
                    store_tag_set(
                        library,
                        target,
                        "last.fm",
                        {names[at]: 100 // place for place, at in enumerate(chosen, 1)},
                    )
        db.execute(_MEASURES_AND_DATES)


def make_up_similar_lists(library: Library, seed: int = 0) -> None:
    """Both services list 100 artists for each, of the same style; the library has a quarter."""
    rng, tracks = np.random.default_rng(seed), all_tracks(library)
    own = sorted({track.artist for track in tracks})
    names = [*own, *(f"Outsider {number}" for number in range(3 * len(own)))]
    weights = (100 / np.sqrt(np.arange(1, _SIMILAR + 1))).astype(int).tolist()
    with library.writing():
        for source in ("last.fm", "listenbrainz"):
            for number, artist in enumerate(own):
                alike = names[number % _STYLES :: _STYLES]
                chosen = (alike[at] for at in rng.permutation(len(alike)))
                store_similar(library, artist, "", source, dict(zip(chosen, weights, strict=False)))
            for track in tracks[:: 1 + len(tracks) // _FAVOURITES]:
                others = (tracks[at] for at in rng.integers(len(tracks), size=_SIMILAR))
                songs = (f"{other.artist}\n{other.title}" for other in others)
                entries = dict(zip(songs, weights, strict=True))
                store_similar(library, track.artist, track.title, source, entries)
