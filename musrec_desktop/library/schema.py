"""The library's tables, indexes and triggers in the current format, which is 3.

The last migration makes a library match SCHEMA. To change a released format, first copy SCHEMA
into that migration, and then add another.
"""

APPLICATION_ID = 0x6D757372  # "musr"

_FILES_AND_TRACKS = """
CREATE TABLE roots (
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
    -- Set in a row that holds the tracks which this other file's CUE sheet no longer lists.
    retired_from INTEGER REFERENCES files ON DELETE SET NULL
);
CREATE INDEX files_by_retired_from ON files (retired_from) WHERE retired_from IS NOT NULL;
CREATE UNIQUE INDEX files_by_path ON files (root_id, path) WHERE presence != 'deleted';
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    file_id INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    start REAL NOT NULL DEFAULT 0,
    "end" REAL,
    cue_track TEXT NOT NULL DEFAULT '',
    uncorrected TEXT,  -- JSON: what the file says of the fields that are corrected
    problem TEXT,  -- NULL until the track is analysed
    artist_as_spelt TEXT NOT NULL DEFAULT '',  -- the credit, if the library spells it otherwise
    namesake TEXT NOT NULL DEFAULT '',  -- its artist's id, if a larger artist has the same name
    cover_id INTEGER REFERENCES covers,
    -- Metadata, with corrections applied.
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
    album_mbid TEXT NOT NULL DEFAULT '',
    file_plays INTEGER NOT NULL DEFAULT 0,
    album_artist_names TEXT NOT NULL DEFAULT '',
    album_sort TEXT NOT NULL DEFAULT '',
    title_sort TEXT NOT NULL DEFAULT '',
    is_track_zero INTEGER NOT NULL DEFAULT 0,
    pre_emphasis INTEGER NOT NULL DEFAULT 0,
    -- Measures.
    measured_bpm REAL,
    energy INTEGER,
    valence INTEGER,
    vocals INTEGER,
    loudness REAL,
    -- Where the artist guide overrules them.
    guided_bpm REAL,
    guided_vocals INTEGER,
    -- History. The owner's opinion and rating are NULL until given, and 0 once taken away.
    own_opinion INTEGER,
    own_rating REAL,
    plays INTEGER NOT NULL DEFAULT 0,
    skips INTEGER NOT NULL DEFAULT 0,
    imported_plays INTEGER NOT NULL DEFAULT 0,
    imported_skips INTEGER NOT NULL DEFAULT 0,
    imported_rating REAL,
    imported_love INTEGER NOT NULL DEFAULT 0,
    liked_at INTEGER NOT NULL DEFAULT 0,
    added_at INTEGER NOT NULL,
    last_played INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX tracks_by_file ON tracks (file_id);
CREATE INDEX tracks_by_cover ON tracks (cover_id) WHERE cover_id IS NOT NULL;
CREATE INDEX tracks_by_liking ON tracks (liked_at) WHERE liked_at > 0;
-- Neither id is a foreign key, since a link outlasts the forgetting of its track.
CREATE TABLE stand_ins (
    track_id INTEGER NOT NULL,
    stand_in_id INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- among the track's stand-ins
    covers_from REAL NOT NULL,  -- the share of the stand-in that the track covers, 0 to 1
    covers_to REAL NOT NULL,
    PRIMARY KEY (track_id, position)
) WITHOUT ROWID;
CREATE INDEX stand_ins_by_stand_in ON stand_ins (stand_in_id);
CREATE TABLE analyses (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    analyser TEXT NOT NULL,
    version TEXT NOT NULL,
    result BLOB,
    PRIMARY KEY (track_id, analyser, version)
) WITHOUT ROWID;
"""

_EDITING = """
CREATE TABLE corrections (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    field TEXT NOT NULL,
    value,
    PRIMARY KEY (track_id, field)
) WITHOUT ROWID;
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
CREATE TABLE written_pictures (
    digest TEXT PRIMARY KEY,  -- which stands for it in `file_writes`
    base64 TEXT NOT NULL
);
CREATE TABLE artist_spellings (
    spelling TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    is_chosen INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE covers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    image BLOB NOT NULL
);
CREATE TABLE hidden_duplicates (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    kept_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE
);
CREATE INDEX hidden_duplicates_by_kept ON hidden_duplicates (kept_id);
CREATE TABLE ignored_proposals (
    key TEXT PRIMARY KEY
) WITHOUT ROWID;
-- What the Tidy page has read from files, which holds while their time is the same.
CREATE TABLE file_formats (
    id INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE,
    modified_ns INTEGER NOT NULL,
    codec TEXT NOT NULL,
    sample_rate INTEGER NOT NULL,
    bits INTEGER NOT NULL,
    bitrate REAL NOT NULL,
    has_picture INTEGER NOT NULL
);
"""

_HISTORY_AND_PLAYLISTS = """
CREATE TABLE listens (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    played INTEGER NOT NULL
);
CREATE INDEX listens_by_track ON listens (track_id);
CREATE INDEX listens_by_time ON listens (started_at);
CREATE TABLE imported_listens (
    track_id INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    started_at INTEGER NOT NULL,
    PRIMARY KEY (track_id, started_at)
) WITHOUT ROWID;
CREATE INDEX imported_listens_by_time ON imported_listens (started_at);
CREATE TABLE imported_playlists (
    source TEXT PRIMARY KEY,
    playlist TEXT NOT NULL
);
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    program TEXT NOT NULL,
    undo BLOB NOT NULL
);
CREATE TABLE blind_ratings (
    method TEXT NOT NULL,
    rating INTEGER NOT NULL,
    knew INTEGER NOT NULL
);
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
CREATE TABLE smart_playlists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    query TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    sort TEXT NOT NULL,
    most_tracks INTEGER NOT NULL,
    most_minutes INTEGER NOT NULL DEFAULT 0
);
"""

_TAGS = """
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
CREATE TABLE renamed_tags (
    key TEXT PRIMARY KEY,
    new_name TEXT NOT NULL
);
CREATE TABLE hidden_tags (
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL
);
-- The artist guide's entries that the owner says are of other artists than theirs.
CREATE TABLE guide_namesakes (
    entry TEXT NOT NULL,
    album TEXT NOT NULL,  -- folded; empty for all albums
    PRIMARY KEY (entry, album)
) WITHOUT ROWID;
"""

_ONLINE = """
CREATE TABLE lookups (
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (source, subject)
) WITHOUT ROWID;
CREATE TABLE similar_lists (
    subject TEXT NOT NULL,
    source TEXT NOT NULL,
    entries TEXT NOT NULL,
    PRIMARY KEY (subject, source)
);
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    artist TEXT NOT NULL,
    title TEXT NOT NULL,
    album TEXT NOT NULL,
    duration INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    chosen INTEGER NOT NULL,
    maybe_sent INTEGER NOT NULL,
    service TEXT NOT NULL DEFAULT 'last.fm',
    track_id INTEGER,
    album_artist TEXT NOT NULL DEFAULT '',
    recording_mbid TEXT NOT NULL DEFAULT '',
    retry_at INTEGER NOT NULL DEFAULT 0,
    refusal TEXT NOT NULL DEFAULT ''
);
CREATE TABLE outside_taste (
    subject TEXT NOT NULL,
    plays INTEGER NOT NULL,
    loved INTEGER NOT NULL
);
"""

_OTHER_DEVICES = """
CREATE TABLE paired_devices (
    key TEXT PRIMARY KEY,  -- names the file, outside the library, that holds the device's secret
    name TEXT NOT NULL UNIQUE,
    last_seen INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE group_marks (
    id TEXT PRIMARY KEY,  -- of an album or an artist, as apps know it, and of one of its tracks
    starred_at INTEGER NOT NULL DEFAULT 0,
    rating INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE bookmarks (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    position_ms INTEGER NOT NULL,
    comment TEXT NOT NULL,
    changed_at INTEGER NOT NULL
);
CREATE TABLE shared_queue (
    track_ids TEXT NOT NULL,  -- JSON
    current INTEGER NOT NULL,
    position_ms INTEGER NOT NULL,
    changed_at INTEGER NOT NULL,
    changed_by TEXT NOT NULL
);
"""

_SETTINGS_AND_CACHES = """
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    json TEXT NOT NULL
);
CREATE TABLE arrays (
    name TEXT NOT NULL,
    version TEXT NOT NULL,
    revision INTEGER NOT NULL,
    part TEXT NOT NULL,
    npy BLOB NOT NULL,
    PRIMARY KEY (name, part)
);
CREATE TABLE map_points (
    track_id INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    x REAL NOT NULL,
    y REAL NOT NULL
);
-- Triggers count the changes, so that a reader can catch up without reading every track.
CREATE TABLE revision (
    latest INTEGER NOT NULL,
    of_tags INTEGER NOT NULL
);
CREATE TABLE changed_tracks (
    track_id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL
);
CREATE INDEX changed_tracks_by_revision ON changed_tracks (revision);
"""


def _changes_tracks(name: str, event: str, ids: str) -> str:
    """A trigger that counts the tracks which the query `ids` finds as changed."""
    return f"""
CREATE TRIGGER {name} AFTER {event} BEGIN
    UPDATE revision SET latest = latest + 1;
    INSERT INTO changed_tracks SELECT id, latest FROM ({ids}), revision WHERE 1
        ON CONFLICT DO UPDATE SET revision = excluded.revision;
END;"""


def _changes_tags(name: str, event: str) -> str:
    """A trigger that counts the library's tags as changed."""
    return f"""
CREATE TRIGGER {name} AFTER {event} BEGIN
    UPDATE revision SET latest = latest + 1, of_tags = latest + 1;
END;"""


_HAS_TAGS = "WHEN EXISTS (SELECT 1 FROM owner_tags WHERE track_id = {}.track_id)"
_TRIGGERS = [
    _changes_tracks("track_added", "INSERT ON tracks", "SELECT new.id AS id"),
    _changes_tracks(
        "track_changed",
        "UPDATE ON tracks",
        "SELECT new.id AS id UNION ALL SELECT stand_in_id FROM stand_ins WHERE track_id = new.id",
    ),
    _changes_tracks("track_forgotten", "DELETE ON tracks", "SELECT old.id AS id"),
    _changes_tracks(
        "file_moved",
        "UPDATE ON files "
        "WHEN (old.root_id, old.path, old.presence) != (new.root_id, new.path, new.presence)",
        "SELECT id FROM tracks WHERE file_id = new.id",
    ),
    _changes_tracks(
        "linked", "INSERT ON stand_ins", "SELECT new.track_id AS id UNION SELECT new.stand_in_id"
    ),
    _changes_tracks(
        "unlinked", "DELETE ON stand_ins", "SELECT old.track_id AS id UNION SELECT old.stand_in_id"
    ),
    _changes_tags("tag_renamed", "INSERT ON renamed_tags"),
    _changes_tags("tag_name_restored", "DELETE ON renamed_tags"),
    _changes_tags("tags_linked", f"INSERT ON stand_ins {_HAS_TAGS.format('new')}"),
    _changes_tags("tags_unlinked", f"DELETE ON stand_ins {_HAS_TAGS.format('old')}"),
    *(
        _changes_tags(f"{table}_{event}", f"{event} ON {table}")
        for table in ("tag_sets", "owner_tags", "hidden_tags", "guide_namesakes", "similar_lists")
        for event in ("INSERT", "UPDATE", "DELETE")
    ),
]

SCHEMA = "".join(
    [
        _FILES_AND_TRACKS,
        _EDITING,
        _HISTORY_AND_PLAYLISTS,
        _TAGS,
        _ONLINE,
        _OTHER_DEVICES,
        _SETTINGS_AND_CACHES,
        *_TRIGGERS,
    ]
)
