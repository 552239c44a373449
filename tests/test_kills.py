import pytest

from lab.kills import JOBS, Trial


@pytest.fixture(scope="module")
def trial(tmp_path_factory, music, pool):
    return Trial(tmp_path_factory.mktemp("kills"), music, pool)


@pytest.mark.parametrize(
    ("job", "seconds"), list(zip(JOBS, [0.9, 0.1, 0.05, 0.05, 0.04], strict=True))
)
def test_a_kill_loses_nothing_and_the_work_resumes(trial, job, seconds):
    """A job that finishes first is run again and killed sooner."""
    assert any(trial.run(job, kill_after=seconds / 2**tries) is None for tries in range(8))
    trial.check(job)
