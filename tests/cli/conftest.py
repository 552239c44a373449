import io
import json
import sys
from typing import NamedTuple

import pytest

from musrec_desktop.__main__ import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def musrec(library, capsys, monkeypatch):
    def run(*words, typed="", at=library.path):
        monkeypatch.setattr(sys, "argv", ["musrec", "--library", str(at), *map(str, words)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        try:
            main()
            code, message = 0, ""
        except SystemExit as exit:
            code, message = (1, f"{exit.code}\n") if isinstance(exit.code, str) else (exit.code, "")
        out, err = capsys.readouterr()
        return Outcome(code, out, err + message)

    return run
