"""A sweep on a real Dask cluster of two worker processes on this machine."""

import os
import signal

import joblib
import pandas as pd
import pytest
from distributed import Client

from rcwidgets import ESN, Forecaster, sweep
from rcwidgets.evaluation import valid_steps


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_the_table_is_the_same_serially_with_two_jobs_and_after_losing_a_worker(lorenz, tmp_path):
    def score(model, history, future):
        (tmp_path / f"worked-{os.getpid()}").touch()
        armed = tmp_path / "armed"
        if model.reservoir.n_units == 60 and armed.exists():
            armed.rename(tmp_path / "killed")
            os.kill(os.getpid(), signal.SIGKILL)
        return valid_steps(model, history, future)

    def table(**options):
        grid = {"reservoir__n_units": [20, 40, 60, 80]}
        model, seeds = Forecaster(ESN()), range(3)
        result = sweep(model, lorenz, grid, seeds=seeds, score=score, progress=False, **options)
        return result.drop(columns=["fit_seconds", "score_seconds"])

    serial = table()
    pd.testing.assert_frame_equal(table(n_jobs=2), serial, check_exact=True)
    before = len(list(tmp_path.glob("worked-*")))
    (tmp_path / "armed").touch()
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with Client(n_workers=2, threads_per_worker=1, **local), joblib.parallel_config("dask"):
        pd.testing.assert_frame_equal(table(), serial, check_exact=True)
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("worked-*"))) >= before + 2
