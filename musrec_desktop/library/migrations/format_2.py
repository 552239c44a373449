"""From format 1 to format 2, which separates files from tracks."""

from sqlite_utils import Database

_SECOND_TABLES = """
CREATE TABLE new_roots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL UNIQUE
);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root_id INTEGER NOT NULL REFERENCES roots ON DELETE CASCADE,
    path BLOB NOT NULL,
    size INTEGER NOT NULL,
    modified_ns INTEGER NOT NULL,
    duration REAL NOT NULL,
    presence TEXT NOT NULL DEFAULT 'present',
    encoding TEXT NOT NULL DEFAULT '',
    needs_reading INTEGER NOT NULL DEFAULT 0,
    digest BLOB,
    complete INTEGER,
    sheets_stamp INTEGER NOT NULL DEFAULT 0,
    sheet BLOB,
    sheet_problems TEXT,
    retired_from INTEGER REFERENCES files ON DELETE SET NULL
);
CREATE INDEX files_by_retired_from ON files (retired_from) WHERE retired_from IS NOT NULL;
CREATE UNIQUE INDEX files_by_path ON files (root_id, path) WHERE presence != 'deleted';
CREATE TABLE new_tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL DEFAULT 0,
    "end" REAL,
    cue_track TEXT NOT NULL DEFAULT '',
    uncorrected TEXT,
    problem TEXT,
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
    guessed INTEGER NOT NULL DEFAULT 0,
    artist_names TEXT NOT NULL DEFAULT '',
    artist_sort TEXT NOT NULL DEFAULT '',
    album_artist_sort TEXT NOT NULL DEFAULT '',
    composer TEXT NOT NULL DEFAULT '',
    composer_sort TEXT NOT NULL DEFAULT '',
    work TEXT NOT NULL DEFAULT '',
    disc_subtitle TEXT NOT NULL DEFAULT '',
    side TEXT NOT NULL DEFAULT '',
    release_year INTEGER NOT NULL DEFAULT 0,
    bpm REAL,
    measured_bpm REAL,
    energy INTEGER,
    valence INTEGER,
    vocals INTEGER,
    loudness REAL,
    album_mbid TEXT NOT NULL DEFAULT '',
    file_plays INTEGER NOT NULL DEFAULT 0,
    opinion INTEGER NOT NULL DEFAULT 0,
    own_rating REAL,
    plays INTEGER NOT NULL DEFAULT 0,
    imported_plays INTEGER NOT NULL DEFAULT 0,
    imported_skips INTEGER NOT NULL DEFAULT 0,
    imported_rating REAL,
    imported_love INTEGER NOT NULL DEFAULT 0,
    liked_at INTEGER NOT NULL DEFAULT 0,
    added_at INTEGER NOT NULL,
    last_played INTEGER NOT NULL DEFAULT 0,
    successor_id INTEGER REFERENCES tracks ON DELETE SET NULL
);
CREATE INDEX tracks_by_file ON new_tracks (file_id);
CREATE INDEX tracks_by_successor ON new_tracks (successor_id) WHERE successor_id IS NOT NULL;
CREATE INDEX tracks_by_liking ON new_tracks (liked_at) WHERE liked_at > 0;
CREATE TABLE imported_listens (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    PRIMARY KEY (track_id, started_at)
) WITHOUT ROWID;
CREATE TABLE imported_playlists (
    source TEXT PRIMARY KEY,
    playlist TEXT NOT NULL
);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    program TEXT NOT NULL,
    undo BLOB NOT NULL
);
CREATE TABLE new_analyses (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    analyser TEXT NOT NULL,
    version TEXT NOT NULL,
    result BLOB,
    PRIMARY KEY (track_id, analyser, version)
) WITHOUT ROWID;
CREATE TABLE similar_lists (
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (subject, source)
);
ALTER TABLE outbox ADD COLUMN service TEXT NOT NULL DEFAULT 'last.fm';
ALTER TABLE outbox ADD COLUMN track_id INTEGER;
ALTER TABLE outbox ADD COLUMN album_artist TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN recording_mbid TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN retry_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN refusal TEXT NOT NULL DEFAULT '';
CREATE TABLE file_writes (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    written TEXT NOT NULL,
    replaced TEXT NOT NULL,
    own_genres TEXT,
    state INTEGER NOT NULL
);
CREATE INDEX file_writes_by_track ON file_writes (track_id);
CREATE TABLE smart_playlists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    query TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    sort TEXT NOT NULL,
    most_tracks INTEGER NOT NULL,
    most_minutes INTEGER NOT NULL DEFAULT 0
);
INSERT INTO smart_playlists (name, query, sort, most_tracks) VALUES
    ('Recently added', 'added:<30d', '-added', 0),
    ('Most played', 'plays:>0', '-plays', 100),
    ('Top rated', 'rating:>=4', '-rating', 0),
    ('Never played', 'plays:0', '-added', 0);
CREATE TABLE corrections (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    field TEXT NOT NULL,
    value,
    PRIMARY KEY (track_id, field)
) WITHOUT ROWID
"""

# Format 1 could not tell a deleted file from an absent drive, and stored a guess at the names
# when a file could not be read. The next scan reads every file again, and settles both.
# Its consent named tags only, and its "no tags" from ListenBrainz was often wrong.
_FROM_FORMAT_1 = """
INSERT INTO new_roots SELECT * FROM roots;
INSERT INTO files (
    id, root_id, path, size, modified_ns, duration, presence, encoding, needs_reading, digest,
    complete
)
    SELECT id, root_id, path, size, modified_ns, duration,
        iif(presence = 'missing', 'offline', presence), encoding, 1, digest, complete
    FROM tracks LEFT JOIN analyses ON track_id = id;
INSERT INTO sqlite_sequence SELECT 'new_tracks', seq FROM sqlite_sequence WHERE name = 'tracks';
INSERT INTO new_tracks (
    id, file_id, problem, title, artist_lines, album, album_artist, genre_lines, disc, number, year,
    duration, track_gain, album_gain, recording_mbid, artist_mbid, rating, opinion, plays,
    added_at, last_played
)
    SELECT id, id, problem, title, artist_lines, album, album_artist, genre_lines, disc, number,
        year, duration, track_gain, album_gain, recording_mbid, artist_mbid, rating, opinion, plays,
        min(
            max(0, modified_ns / 1000000000),
            coalesce(
                (SELECT min(started_at) FROM listens WHERE listens.track_id = id),
                CAST(strftime('%s') AS INTEGER)
            )
        ),
        (SELECT coalesce(max(started_at * played), 0) FROM listens WHERE listens.track_id = id)
    FROM tracks LEFT JOIN analyses ON analyses.track_id = id;
INSERT INTO new_analyses
    SELECT track_id, analyser, iif(analyser = 'mfs', '1', version),
        iif(analyser = 'mfs', mfs, CAST(sound || factors || built_in AS BLOB))
    FROM analyses LEFT JOIN sounds USING (track_id)
    CROSS JOIN (SELECT 'mfs' AS analyser UNION ALL SELECT 'network')
    WHERE version != '';
UPDATE outbox SET track_id = tracks.id, album_artist = tracks.album_artist FROM tracks
    WHERE (tracks.title, tracks.album) = (outbox.title, outbox.album)
    AND instr(artist_lines, outbox.artist) = 1;
INSERT INTO file_writes
    SELECT id, batch, track_id, json_object('genre', json_array(genre)),
        json_object('genre', json(replaced)), own_lines, undone
    FROM written_genres;
UPDATE settings SET name = 'fetching',
    json = json_object(json_extract(json, '$'), json_array('tags'))
    WHERE name = 'tag service' AND json != 'null';
UPDATE settings SET name = 'scrobbling', json = json_object('last.fm', json(json))
    WHERE name = 'lastfm user' AND json != 'null';
DELETE FROM settings WHERE name IN ('tag service', 'lastfm user');
DELETE FROM lookups WHERE source = 'listenbrainz'
    AND subject NOT IN (SELECT subject FROM tag_sets WHERE source = 'listenbrainz');
DELETE FROM arrays;
DROP TABLE written_genres;
DROP TABLE sounds;
DROP TABLE analyses;
DROP TABLE tracks;
DROP TABLE roots;
ALTER TABLE new_roots RENAME TO roots;
ALTER TABLE new_tracks RENAME TO tracks;
ALTER TABLE new_analyses RENAME TO analyses
"""


def separate_files_from_tracks(db: Database) -> None:
    """Foreign keys must be off, or dropping the old tables would delete the history."""
    for statement in f"{_SECOND_TABLES};{_FROM_FORMAT_1}".split(";"):
        db.execute(statement)
    for event in ["INSERT", "UPDATE"]:
        db.execute(f"""
            CREATE TRIGGER similar_lists_{event} AFTER {event} ON similar_lists BEGIN
                UPDATE revision SET latest = latest + 1, of_tags = latest + 1;
            END""")
    for name, event, changed_ids in [
        ("track_added", "INSERT ON tracks", "SELECT new.id AS id"),
        ("track_changed", "UPDATE ON tracks", "SELECT new.id AS id"),
        ("track_forgotten", "DELETE ON tracks", "SELECT old.id AS id"),
        (
            "file_moved",
            "UPDATE ON files "
            "WHEN (old.root_id, old.path, old.presence) != (new.root_id, new.path, new.presence)",
            "SELECT id FROM tracks WHERE file_id = new.id",
        ),
    ]:
        db.execute(f"""
            CREATE TRIGGER {name} AFTER {event} BEGIN
                UPDATE revision SET latest = latest + 1;
                INSERT INTO changed_tracks SELECT id, latest FROM ({changed_ids}), revision WHERE 1
                    ON CONFLICT DO UPDATE SET revision = excluded.revision;
            END""")
