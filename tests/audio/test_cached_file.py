import io
import os
import random

from hypothesis import given
from hypothesis import strategies as st

from musrec_desktop.audio.cached_file import CachedFile

DATA = random.Random(0).randbytes(5_000_000)
steps = st.tuples(st.integers(0, len(DATA) + 10), st.sampled_from([-1, 0, 1, 32_768, 300_000]))


@given(st.lists(steps, max_size=8))
def test_it_reads_as_a_plain_file_does(tmp_path_factory, steps):
    if not (path := tmp_path_factory.getbasetemp() / "cached.bin").exists():
        path.write_bytes(DATA)
    plain = io.BytesIO(DATA)
    with CachedFile(bytes(path)) as cached:
        assert cached.seek(-1, os.SEEK_END) == len(DATA) - 1
        for start, size in steps:
            assert cached.seek(start) == plain.seek(start)
            assert (cached.read(size), cached.tell()) == (plain.read(size), plain.tell())


def test_a_file_that_shrinks_ends_early(tmp_path):
    (path := tmp_path / "shrinking").write_bytes(DATA)
    with CachedFile(bytes(path)) as cached:
        os.truncate(path, 200_000)
        assert cached.read() == DATA[:200_000]
