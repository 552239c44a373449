from queue import SimpleQueue

import pytest

from musrec_desktop.playback.engine_process import EngineProcess
from musrec_desktop.playback.messages import Exit, Interruption, Request

# miniaudio as it was before 1.73, whose settings lack a field.
OLD_MINIAUDIO = """
from types import SimpleNamespace
ffi = SimpleNamespace(new=lambda *_: SimpleNamespace(pulse=SimpleNamespace()))
lib = SimpleNamespace(ma_context_config_init=lambda: None)
"""


@pytest.fixture
def play_with(tmp_path, monkeypatch):
    """Start an engine whose miniaudio is this source, and return its first interruption or exit."""

    def play(source):
        (tmp_path / "miniaudio.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        reports = SimpleQueue()
        engine = EngineProcess(reports.put)
        engine.send(Request(playing=True))
        try:
            while not isinstance(report := reports.get(timeout=60), Interruption | Exit):
                pass
        finally:
            engine.close()
        return report

    return play


def test_an_old_miniaudio_is_named(play_with):
    assert "needs miniaudio 1.73" in play_with(OLD_MINIAUDIO).value


def test_the_engines_traceback_is_logged(play_with, caplog):
    assert play_with("raise ValueError('went wrong')") == Exit(crashed=False)
    assert "miniaudio.py" in caplog.text and "ValueError: went wrong" in caplog.text
