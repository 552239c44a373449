import pytest

from musrec_desktop.files import read_text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Début", "cp1252"), ("Abé", "cp1252"), ("Dvořák", "cp1250"), ("Совы", "cp1251")],
)
def test_one_word_is_enough_to_tell_a_code_page(tmp_path, name, encoding):
    text = f'TITLE "{name}"\r\nFILE "image.wav" WAVE\r\n'
    (tmp_path / "a.cue").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.cue", megabytes=1) == text
