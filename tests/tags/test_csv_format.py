import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.errors import UserError
from musrec_desktop.tags import csv_format
from musrec_desktop.tags.csv_format import TagRow, csv_cells, read_tag_csv, write_tag_csv
from musrec_desktop.tags.tag_import import import_tags
from musrec_desktop.text import one_line
from tests.factories import add_track, known_tags

HEADER = "artist,title,tag,weight\n"
CLEAN = HEADER + 'Björk,Jóga,trip-hop,85.5\n"Earth, Wind & Fire",,funk,100\n'
EXPECTED = [
    TagRow("Björk", "Jóga", "trip-hop", 85.5),
    TagRow("Earth, Wind & Fire", "", "funk", 100),
]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        "sep=;\nArtist;Title;Tag;Weight\n"
        "Björk;Jóga;trip-hop;85,5\nEarth, Wind & Fire;;funk;100\n".encode(),
        "TAG\tWeight (%)\tNote\tArtist\tTitle\n"
        "trip-hop\t85.5%\t\tBjörk\tJóga\nfunk\t100\tx\tEarth, Wind & Fire\n".encode("utf-16"),
        ("My tags,,,\n\n" + CLEAN + ",,,\n" + HEADER).encode(),
        f"```csv\n{CLEAN}```\n".encode(),
    ],
)
def test_spreadsheets_dialects_read_the_same(tmp_path, data):
    (tmp_path / "tags.csv").write_bytes(data)
    assert list(read_tag_csv(tmp_path / "tags.csv")) == EXPECTED


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("Band,,jazz,lots", 'row 3 has the weight "lots"'),
        ("Band,,jazz,101", "row 3 has the weight"),
        ("Band,,jazz,nan", "row 3 has the weight"),
        ("Band,,,50", "row 3 has no tag"),
        (",,jazz,50", "row 3 has no artist"),
        ("Band,,jazz,85,5", "row 3 has more cells"),
        ('Band,"open,jazz,5', "row 3 has a stray quotation mark"),
        pytest.param("," * 300_000, "row 3 has a stray quotation mark or a huge", id="huge"),
        (f"Band,,{'x' * 400},5", "row 3 has a tag of over"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(empty_library, tmp_path, row, complaint):
    track = add_track(empty_library, "Song", "Band")
    (tmp_path / "tags.csv").write_text(f"{HEADER}Band,,rock,90\n{row}\n")
    with pytest.raises(UserError, match=complaint):
        import_tags(empty_library, tmp_path / "tags.csv")
    assert known_tags(empty_library, track) == {}


def test_imports_add_up_and_unmatched_names_are_told(empty_library, tmp_path):
    track = add_track(empty_library, "Song", "Band")
    for rows in ("Band,,Hip Hop,90\nBand,,rock,50\n", "band,,hiphop,20\nNobody,,jazz,5\n"):
        (tmp_path / "tags.csv").write_text(HEADER + rows)
        report = import_tags(empty_library, tmp_path / "tags.csv")
    assert known_tags(empty_library, track) == {"rock": (50, "import"), "hip-hop": (20, "import")}
    assert report.unmatched == ["Nobody"]


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(csv_format, "MAX_CSV_MEGABYTES", 1)
    (tmp_path / "tags.csv").write_text(HEADER * 50_000)
    with pytest.raises(UserError, match="over the limit of 1 MB"):
        list(read_tag_csv(tmp_path / "tags.csv"))


names = (
    st.text(st.characters(codec="utf-8") | st.sampled_from("=+-@'\",;"), max_size=12)
    .map(one_line)
    .filter(bool)
)


@given(names, names, names, st.integers(0, 100))
def test_an_export_holds_no_formula_and_reads_back(tmp_path_factory, artist, title, tag, weight):
    path = tmp_path_factory.getbasetemp() / "export.csv"
    write_tag_csv(path, [csv_cells(artist, title, tag, weight).encode()])
    cells = list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert list(read_tag_csv(path)) == [TagRow(artist, title, tag, weight)]


@given(st.binary(max_size=60))
def test_any_bytes_are_read_or_refused_clearly(tmp_path_factory, junk):
    path = tmp_path_factory.getbasetemp() / "junk.csv"
    path.write_bytes(HEADER.encode() + junk)
    try:
        assert all(0 <= row.weight <= 100 for row in read_tag_csv(path))
    except UserError as error:
        assert "junk.csv" in str(error)
