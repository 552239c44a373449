"""Where other players keep their libraries."""

from pathlib import Path

import platformdirs


def installed_players() -> dict[str, Path]:
    """Those that are in their usual places, by program."""
    data, music = platformdirs.user_data_path(), platformdirs.user_music_path()
    places = [
        ("Rhythmbox", data / "rhythmbox/rhythmdb.xml"),
        ("Strawberry", data / "strawberry/strawberry/strawberry.db"),
        ("Clementine", platformdirs.user_config_path() / "Clementine/clementine.db"),
        ("iTunes", music / "iTunes/iTunes Library.xml"),
        ("iTunes", music / "iTunes/iTunes Music Library.xml"),
        ("MusicBee", music / "MusicBee/iTunes Music Library.xml"),
    ]
    return {program: path for program, path in places if path.is_file()}
