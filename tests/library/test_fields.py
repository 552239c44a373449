"""The tables of fields, the schema and the analysis must agree."""

import pytest

from musrec_desktop.audio.analysis import analyse
from musrec_desktop.audio.config import ANALYSER_VERSIONS
from musrec_desktop.library.analysis.analyses import store_analysis
from musrec_desktop.library.fields import FIELDS, MEASURE_COLUMNS, Prefix
from musrec_desktop.library.search.matching import fields_searched_by
from musrec_desktop.library.search.prefixes import PREFIXES
from musrec_desktop.metadata.editable import EDITABLE
from musrec_desktop.metadata.record import KEYS, Metadata
from tests.audio_files import sound, write_audio
from tests.factories import add_track


def test_every_stored_field_and_measure_has_a_column_in_the_schema(empty_library):
    columns = set(empty_library.db["tracks"].columns_dict)
    assert {*Metadata._fields, *MEASURE_COLUMNS.values()} - columns == set()


def test_every_field_of_a_track_can_be_read_from_the_schema(empty_library):
    assert add_track(empty_library, "Wren")._asdict().keys() == FIELDS.keys()


def test_each_prefix_is_defined_once_and_searches_a_field():
    named = [one for field in FIELDS.values() for one in field.queries]
    defined = [one.name for one in named if isinstance(one, Prefix)]
    assert sorted([*defined, "tag"]) == sorted(PREFIXES)
    assert {one for one in named if isinstance(one, str)} <= {"", *defined}
    for name in defined:
        is_number = {bool(FIELDS[field].dtype) for field in fields_searched_by(name)}
        assert is_number == {bool(PREFIXES[name].interval)}


def test_every_editable_field_has_a_key_in_each_kind_of_tag():
    for field in EDITABLE.values():
        assert all(KEYS[field.stored_as][:-1]) and field.stored_as in FIELDS


def test_analysis_gives_exactly_what_the_library_stores(tmp_path):
    analysis = analyse(bytes(write_audio(tmp_path / "a.flac", sound("beat"))))
    assert analysis.measures.keys() == MEASURE_COLUMNS.keys()
    assert analysis.results.keys() == ANALYSER_VERSIONS.keys()


def test_an_unknown_measure_is_refused_and_not_dropped(empty_library):
    track = add_track(empty_library, "Wren")
    with pytest.raises(ValueError, match="brightness"):
        store_analysis(empty_library, track.id, {}, results={}, measures={"brightness": 1})
