import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVR

from rcwidgets import ESN, Forecaster, load
from rcwidgets.reservoirs import Reservoir
from rcwidgets.saving import FORMAT_VERSION
from saved_models import KINDS, RELEASED, WAVES, damped, knowledge_for, plain


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.npz"


def test_every_kind_forecasts_identically_in_a_fresh_process_without_keras(tmp_path):
    expected = {}
    for kind, (make, history) in KINDS.items():
        model = make()
        model.save(tmp_path / kind)
        expected[kind] = np.asarray(model.forecast(history, 5))
        loaded = load(tmp_path / kind, knowledge_for(kind))
        assert repr(loaded) == repr(model)
        assert vars(loaded).keys() == vars(model).keys()
    code = f"""
import sys, numpy as np
from rcwidgets import load
from saved_models import KINDS, knowledge_for
folder = {str(tmp_path)!r}
for kind, (_, history) in KINDS.items():
    model = load(f"{{folder}}/{{kind}}", knowledge_for(kind))
    np.save(f"{{folder}}/{{kind}}.npy", model.forecast(history, 5))
assert "keras" not in sys.modules"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[1], check=True)
    for kind, forecast in expected.items():
        assert np.isfinite(forecast).all(), kind
        np.testing.assert_array_equal(np.load(tmp_path / f"{kind}.npy"), forecast, kind)


@pytest.mark.parametrize("file", sorted(RELEASED.glob("*.npz")), ids=lambda file: file.stem)
def test_released_files_open_and_forecast_as_they_did(file):
    kind = file.name.split(".")[0]
    forecast = load(file, knowledge_for(kind)).forecast(KINDS[kind][1], 2)
    np.testing.assert_allclose(np.ravel(forecast), np.loadtxt(file.with_suffix(".txt")), atol=1e-7)


def test_every_kind_has_a_released_file_in_this_format():
    assert all((RELEASED / f"{kind}.v{FORMAT_VERSION}.npz").exists() for kind in KINDS)


def test_the_weights_are_kept_and_not_drawn_again(path):
    model = Forecaster(ESN(20, random_state=None)).fit(WAVES)
    model.save(path)
    loaded = load(path)
    np.testing.assert_array_equal(loaded.forecast(WAVES, 9), model.forecast(WAVES, 9))
    pd.testing.assert_series_equal(loaded.validation_, model.validation_)
    assert clone(loaded).fit(WAVES).forecast(WAVES, 1).shape == (1, 3)


def test_a_search_s_trials_are_kept(path):
    model = KINDS["tuned"][0]()
    model.save(path)
    pd.testing.assert_frame_equal(load(path).trials_, model.trials_)


@pytest.mark.parametrize(
    "index",
    [
        *(
            pd.date_range("2001-01-01", periods=240, freq=step, tz="Europe/Berlin")
            for step in ["B", "W-TUE", "QE-NOV", "15min", "bh", pd.DateOffset(months=1)]
        ),
        pd.bdate_range("2001-01-01", periods=240, freq="C", holidays=["2001-12-05"]),
        pd.period_range("2001", periods=240, freq="M"),
        pd.timedelta_range(0, periods=240, freq="10ms"),
        pd.Index(0.5 * np.arange(240)),
    ],
)
@pytest.mark.parametrize(
    "columns", [["é", 1, None], pd.MultiIndex.from_product([["a"], [1, 2, 3]])]
)
def test_labels_and_time_steps_survive(path, index, columns):
    table = pd.DataFrame(WAVES, index, columns)
    model = clone(plain()).fit(table)
    model.save(path)
    assert load(path).layout_.step == model.layout_.step
    pd.testing.assert_frame_equal(load(path).forecast(table, 9), model.forecast(table, 9))


@pytest.mark.parametrize(
    "regressor",
    [
        RandomForestRegressor(2),
        KNeighborsRegressor(),
        SVR(),
        GaussianProcessRegressor(alpha=1e-3, optimizer=None),
    ],
    ids=repr,
)
def test_scikit_learn_readouts(path, regressor):
    model = Forecaster(ESN(8), readout=regressor).fit(WAVES)
    model.save(path)
    np.testing.assert_array_equal(load(path).forecast(WAVES, 3), model.forecast(WAVES, 3))


class Echo(Reservoir):
    def build(self, scaling):
        return EchoKernel(len(scaling.scale))


class EchoKernel:
    def __init__(self, n_features):
        self.n_features = n_features

    def initial_state(self):
        return np.zeros(self.n_features)

    def advance(self, states, inputs, out):
        out[:] = inputs + states / 2

    def observe(self, states, out):
        out[:] = states


def test_own_classes_and_knowledge_are_asked_for(path):
    model = Forecaster(Echo(), 1e-6).fit(WAVES)
    model.save(path)
    with pytest.raises(ValueError, match=r"Echo.*classes="):
        load(path)
    loaded = load(path, classes=[Echo, EchoKernel])
    np.testing.assert_array_equal(loaded.forecast(WAVES, 3), model.forecast(WAVES, 3))
    with pytest.raises(ValueError, match="knowledge=step"):
        load(RELEASED / "own_hybrid.v1.npz")
    with pytest.raises(ValueError, match="holds its own"):
        load(RELEASED / "hybrid.v1.npz", damped)


def test_a_failed_save_leaves_the_old_file_and_no_litter(path, monkeypatch):
    plain().save(path)
    before = path.read_bytes()
    with pytest.raises(NotFittedError):
        Forecaster().save(path)
    with_code = make_pipeline(FunctionTransformer(damped), SVR())
    with pytest.raises(TypeError, match=r"damped.*no code"):
        Forecaster(ESN(8), readout=with_code).fit(WAVES).save(path)

    def fill_the_disk(file, **_):
        file.write(b"PK half")
        raise OSError("No space left on device")

    monkeypatch.setattr(np, "savez", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        plain().save(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_truncated_or_altered_bytes_are_noticed(path):
    plain().save(path)
    whole = path.read_bytes()
    weight = whole.index(plain().readout_.weights.tobytes())
    flipped = whole[:weight] + bytes([whole[weight] ^ 1]) + whole[weight + 1 :]
    for content in [*(whole[:n] for n in (0, 1, 100, len(whole) // 2, -1)), flipped]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"model\.npz is truncated or damaged"):
            load(path)


def test_foreign_files_are_named(path):
    np.savez(path, weights=np.ones(3))
    for content in (path.read_bytes(), b"time,value\n"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a model saved by rcwidgets"):
            load(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": FORMAT_VERSION + 1, "written_by": "9.0"}, r"newer release.*9\.0"),
        ({"model": {"object": {"class": "subprocess.Popen", "arguments": []}}}, "not a class"),
        ({"model": [1]}, "holds no model"),
    ],
)
def test_a_newer_or_strange_manifest_is_refused(path, change, message):
    manifest = {"format": "rcwidgets", "version": FORMAT_VERSION} | change
    np.savez(path, manifest=np.frombuffer(json.dumps(manifest).encode(), np.uint8))
    with pytest.raises(ValueError, match=message):
        load(path)
