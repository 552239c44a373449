"""The tables of format 1."""

from sqlite_utils import Database

from musrec_desktop.library.schema import APPLICATION_ID

_FIRST_TABLES = """
CREATE TABLE roots (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE
);
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    presence TEXT NOT NULL DEFAULT 'present',
    title TEXT NOT NULL,
    artist_lines TEXT NOT NULL,
    album TEXT NOT NULL,
    album_artist TEXT NOT NULL,
    genre_lines TEXT NOT NULL,
    disc INTEGER NOT NULL,
    number INTEGER NOT NULL,
    year INTEGER NOT NULL,
    duration REAL NOT NULL,
    track_gain REAL,
    album_gain REAL,
    recording_mbid TEXT NOT NULL,
    artist_mbid TEXT NOT NULL,
    rating REAL NOT NULL,
    encoding TEXT NOT NULL DEFAULT '',
    opinion INTEGER NOT NULL DEFAULT 0,
    plays INTEGER NOT NULL DEFAULT 0,
    UNIQUE (root_id, path)
);
CREATE TABLE analyses (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    version TEXT NOT NULL,
    problem TEXT,
    digest BLOB,
    complete INTEGER NOT NULL
);
CREATE TABLE sounds (
    track_id INTEGER PRIMARY KEY REFERENCES analyses ON DELETE CASCADE,
    mfs BLOB NOT NULL,
    sound BLOB NOT NULL,
    factors BLOB NOT NULL,
    built_in BLOB NOT NULL
);
CREATE TABLE tag_sets (
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    weights TEXT NOT NULL,
    PRIMARY KEY (subject, source)
);
CREATE INDEX tag_sets_by_source ON tag_sets (source);
CREATE TABLE owner_tags (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (track_id, key)
);
CREATE TABLE hidden_tags (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL
);
CREATE TABLE lookups (
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (source, subject)
) WITHOUT ROWID;
CREATE TABLE written_genres (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    genre TEXT NOT NULL,
    replaced TEXT NOT NULL,
    own_lines TEXT NOT NULL,
    undone INTEGER NOT NULL
);
CREATE INDEX written_genres_by_track ON written_genres (track_id);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    artist TEXT NOT NULL,
    title TEXT NOT NULL,
    album TEXT NOT NULL,
    duration INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    chosen INTEGER NOT NULL,
    maybe_sent INTEGER NOT NULL
);
CREATE TABLE outside_taste (
    subject TEXT NOT NULL,
    plays INTEGER NOT NULL,
    loved INTEGER NOT NULL
);
CREATE TABLE blind_ratings (
    method TEXT NOT NULL,
    rating INTEGER NOT NULL,
    knew INTEGER NOT NULL
);
CREATE TABLE map_points (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    x REAL NOT NULL,
    y REAL NOT NULL
);
CREATE TABLE listens (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    played INTEGER NOT NULL
);
CREATE INDEX listens_by_track ON listens (track_id);
CREATE TABLE playlists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL
);
CREATE TABLE playlist_tracks (
    playlist_id INTEGER NOT NULL REFERENCES playlists ON DELETE CASCADE,
    position INTEGER NOT NULL,
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    PRIMARY KEY (playlist_id, position)
) WITHOUT ROWID;
CREATE INDEX playlist_tracks_by_track ON playlist_tracks (track_id);
CREATE TABLE arrays (
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    revision INTEGER NOT NULL,
    part TEXT NOT NULL,
    npy BLOB NOT NULL,
    PRIMARY KEY (name, part)
);
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    json TEXT NOT NULL
);
CREATE TABLE revision (
    latest INTEGER NOT NULL,
    of_tags INTEGER NOT NULL
);
INSERT INTO revision VALUES (0, 0);
CREATE TABLE changed_tracks (
    track_id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL
);
CREATE INDEX changed_tracks_by_revision ON changed_tracks (revision)
"""


def create_tables(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)
    # Counting changes lets a reader catch up without reading the whole library again.
    for event, row in [("INSERT", "new"), ("UPDATE", "new"), ("DELETE", "old")]:
        for table, column in [("tracks", "id"), ("analyses", "track_id")]:
            db.execute(f"""
                CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN
                    UPDATE revision SET latest = latest + 1;
                    DELETE FROM changed_tracks WHERE track_id = {row}.{column};
                    INSERT INTO changed_tracks SELECT {row}.{column}, latest FROM revision;
                END""")
        for table in ["tag_sets", "owner_tags", "hidden_tags"]:
            db.execute(f"""
                CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN
                    UPDATE revision SET latest = latest + 1, of_tags = latest + 1;
                END""")
