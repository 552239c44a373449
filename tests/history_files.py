"""Files of history, laid out as other players and services write them."""

import csv
import json
import os
import plistlib
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

ADDED, PLAYED = 1_400_000_000, 1_600_000_020


class Row(NamedTuple):
    path: str
    artist: str
    title: str
    album: str = ""
    seconds: float = 0
    plays: int = 0
    stars: float = 0
    loved: bool = False
    start: float | None = None

    @property
    def uri(self):
        path = "/" + self.path.replace(os.sep, "/").removeprefix("/")
        return self.path and "file://" + quote(path, safe="/:")

    @property
    def times(self):
        return [PLAYED - 600 * number for number in range(self.plays)]


def _utc(seconds):
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def write_itunes(path, rows, playlists=(), **more):
    """A playlist is a name and positions in `rows`. `more` joins every track."""
    tracks = {}
    for number, row in enumerate(rows):
        fields = {
            "Name": row.title,
            "Artist": row.artist,
            "Album": row.album,
            "Total Time": round(row.seconds * 1000),
            "Date Added": _utc(ADDED),
            "Play Count": row.plays,
            "Play Date UTC": row.plays and _utc(PLAYED),
            "Rating": round(20 * row.stars),
            "Loved": row.loved,
            "Location": row.uri.replace("//", "//localhost", 1),
        }
        tracks[str(number)] = {"Track ID": number} | {k: v for k, v in fields.items() if v} | more
    everything = range(len(rows))
    lists = [
        {"Name": name, **flags, "Playlist Items": [{"Track ID": number} for number in numbers]}
        for name, numbers, flags in [
            ("Library", everything, {"Master": True, "Visible": False}),
            ("Music", everything, {"Distinguished Kind": 4}),
            *((name, numbers, {"All Items": True}) for name, numbers in playlists),
        ]
    ]
    library = {"Major Version": 1, "Tracks": tracks, "Playlists": lists}
    path.write_bytes(plistlib.dumps(library, sort_keys=False))
    return path


def write_rhythmbox(path, rows, playlists=()):
    def entry(row):
        fields = {
            "title": row.title,
            "artist": row.artist,
            "album": row.album,
            "duration": int(row.seconds),
            "location": row.uri,
            "first-seen": ADDED,
            "rating": row.stars,
            "play-count": row.plays,
            "last-played": row.plays and PLAYED,
        }
        lines = (f"    <{k}>{escape(str(v))}</{k}>\n" for k, v in fields.items() if v)
        return f'  <entry type="song">\n{"".join(lines)}  </entry>\n'

    radio = '<entry type="iradio"><location>http://radio.invalid/</location></entry>'
    head = '<?xml version="1.0" standalone="yes"?>\n<rhythmdb version="2.0">\n'
    path.write_text(f"{head}{''.join(map(entry, rows))}{radio}</rhythmdb>\n", "utf-8")
    lists = "".join(
        f'<playlist name={quoteattr(name)} type="static">'
        + "".join(f"<location>{escape(rows[number].uri)}</location>" for number in numbers)
        + "</playlist>"
        for name, numbers in playlists
    )
    others = '<playlist name="Top" type="automatic"/><playlist name="Play Queue" type="queue"/>'
    path.with_name("playlists.xml").write_text(
        f'<?xml version="1.0"?>\n<rhythmdb-playlists>{others}{lists}</rhythmdb-playlists>', "utf-8"
    )
    return path


def write_strawberry(path, rows, playlists=(), *, clementine=False):
    url, key, kind = (
        ("filename", "library_id", "Library") if clementine else ("url", "collection_id", 2)
    )
    song = f"title, album, artist, beginning, length, {url}, ctime, playcount, skipcount, "
    song += "lastplayed, cue_path, rating"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(f"CREATE TABLE songs ({song})")
        db.execute("CREATE TABLE playlists (name, last_played)")
        db.execute(f"CREATE TABLE playlist_items (playlist, type, {key}, {song})")
        db.executemany(
            f"INSERT INTO songs VALUES ({', '.join('?' * 12)})",
            (
                (
                    row.title, row.album, row.artist, int((row.start or 0) * 1e9),
                    int(row.seconds * 1e9), row.uri.encode() if clementine else row.uri, ADDED,
                    row.plays, 0, PLAYED if row.plays else -1, row.start is not None and "a.cue",
                    row.stars / 5 or -1,
                )
                for row in rows
            ),
        )  # fmt: skip
        for name, numbers in playlists:
            playlist = db.execute("INSERT INTO playlists VALUES (?, -1)", [name]).lastrowid
            db.executemany(
                f"INSERT INTO playlist_items (playlist, type, {key}) VALUES (?, ?, ?)",
                [(playlist, kind, number + 1) for number in numbers],
            )
    return path


def write_lastfm_csv(path, rows, *, header=True):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        if header:
            writer.writerow(
                [
                    "uts",
                    "utc_time",
                    "artist",
                    "artist_mbid",
                    "album",
                    "album_mbid",
                    "track",
                    "track_mbid",
                ]
            )
        for row in rows:
            for time in row.times:
                day, clock = f"{_utc(time):%d %b %Y}", f"{_utc(time):%H:%M}"
                writer.writerow(
                    [time, f"{day}, {clock}", row.artist, "", row.album, "", row.title, ""]
                    if header
                    else [row.artist, row.album, row.title, f"{day} {clock}"]
                )
    return path


def write_lastfm_json(path, rows):
    def track(row):
        return {
            "artist": {"mbid": "", "#text": row.artist},
            "image": [{"size": size, "#text": ""} for size in ("small", "medium", "large")],
            "album": {"mbid": "", "#text": row.album},
            "name": row.title,
        }

    now = track(rows[0]) | {"@attr": {"nowplaying": "true"}}
    recent = [track(row) | {"date": {"uts": str(time)}} for row in rows for time in row.times]
    loved = [
        {"artist": {"name": row.artist}, "date": {"uts": str(PLAYED)}, "name": row.title}
        for row in rows
        if row.loved
    ]
    path.write_text(json.dumps([{"track": [now, *recent]}, {"lovedtracks": {"track": loved}}]))
    return path


def write_listenbrainz(path, rows):
    listens = (
        {
            "listened_at": float(time),
            "track_metadata": {
                "recording_msid": f"msid-{number}",
                "artist_name": row.artist,
                "track_name": row.title,
                "release_name": row.album,
                "mbid_mapping": None,
                "additional_info": {"duration_ms": round(row.seconds * 1000)},
            },
        }
        for number, row in enumerate(rows)
        for time in row.times
    )
    feedback = (
        {"recording_msid": f"msid-{number}", "recording_mbid": None, "score": 1, "created": PLAYED}
        for number, row in enumerate(rows)
        if row.loved
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("user.json", '{"user_id": 1, "username": "me"}\n')
        for name, records in {"feedback.jsonl": feedback, "listens/2020/9.jsonl": listens}.items():
            archive.writestr(name, "".join(f"{json.dumps(record)}\n" for record in records))
    return path
