import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from rcwidgets import (
    ESN,
    NGRC,
    Forecaster,
    Hybrid,
    LocalStates,
    StartingMap,
    metrics,
    systems,
    tune,
)
from rcwidgets._progress import reporting_to
from rcwidgets.analysis import readout_shares
from rcwidgets.baselines import KnowledgeOnly, fitted_knowledge
from rcwidgets.evaluation import valid_steps
from rcwidgets.forecasting import field_rows

SMALL = ESN(12, 0.3, 1.0, 0.5, 0.5, 3, True)
WRONG = systems.Barkley(epsilon=0.088).step
PADDING = {"no-flux": "symmetric", "periodic": "wrap"}


@pytest.fixture(scope="module")
def medium():
    fields = systems.Barkley(48).simulate(3000)
    fields.flags.writeable = False
    return fields


@pytest.fixture(scope="module")
def corner(medium):
    return np.ascontiguousarray(medium[:1500:5, 20:25, 20:26])


def patches(field, side, edges):
    """``(time, sites, channels)``, by padding and slicing."""
    grid, half = field.shape[1:-1], side // 2
    padded = np.pad(field, [(0, 0), *[(half, half)] * len(grid), (0, 0)], PADDING[edges])
    cuts = [padded[:, *(slice(i, i + side) for i in site)] for site in np.ndindex(grid)]
    return np.stack([cut.reshape(len(field), -1) for cut in cuts], axis=1)


def plain_features(field, side, edges, mode):
    """``(sites, time, features)``, one site at a time."""
    given, known = patches(field, side, edges), patches(np.cos(field), side, edges)
    heard = np.concatenate([given, known], axis=2) if mode in ("input", "full") else given
    own = np.array(SMALL.features(list(heard.swapaxes(0, 1))))
    return np.dstack([own, known.swapaxes(0, 1)]) if mode in ("output", "full") else own


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("mode", [None, "input", "output", "full"])
@pytest.mark.parametrize(
    ("shape", "side", "edges"),
    [
        ((5, 6, 2), 3, "no-flux"),
        ((5, 6, 2), 5, "periodic"),
        ((30, 2), 5, "no-flux"),
        ((60, 1), 1, "periodic"),
    ],
)
def test_training_matches_a_plain_implementation(corner, shape, side, edges, mode, shared):
    field = corner.reshape(-1, *shape)
    local = LocalStates(SMALL, side, shared, edges)
    reservoir = Hybrid(local, np.cos, mode) if mode else local
    model = Forecaster(reservoir, 1e-3, washout=40, standardize=False).fit(field)

    features = plain_features(field, side, edges, mode)
    targets = field.reshape(len(field), -1, shape[-1]).swapaxes(0, 1)
    if shared:
        pooled = Ridge(1e-3).fit(np.vstack(features[:, 40:-1]), np.vstack(targets[:, 41:]))
    expected = [
        (pooled if shared else Ridge(1e-3).fit(x[40:-1], y[41:])).predict(x).reshape(y.shape)
        for x, y in zip(features, targets, strict=True)
    ]
    predicted = model.predict(field)
    np.testing.assert_allclose(predicted, np.stack(expected, 1).reshape(field.shape), atol=1e-7)
    np.testing.assert_allclose(model.forecast(field, 1)[0], predicted[-1], atol=1e-12)


def test_the_closed_loop_feeds_each_prediction_back(corner):
    model = Forecaster(Hybrid(LocalStates(SMALL), np.cos, "full"), 1.0).fit(corner)
    forecast = model.forecast(corner, 150)
    np.testing.assert_allclose(model.predict(np.r_[corner, forecast])[-151:-1], forecast, atol=1e-9)
    np.testing.assert_array_equal(model.rollout(model.synchronize(corner), 150), forecast)
    np.testing.assert_array_equal(np.vstack(list(model.stream(corner, 150, 70))), forecast)
    np.testing.assert_array_equal(model.forecast([corner[:200], corner], 150)[1], forecast)


def test_tiles_do_not_change_the_readouts(corner, monkeypatch):
    model = Forecaster(Hybrid(LocalStates(SMALL, shared=False), WRONG), 1e-3, noise=0.01)
    whole = model.fit([corner, corner[::-1]]).readout_.weights
    monkeypatch.setattr(field_rows, "TILE_BYTES", 400_000)
    np.testing.assert_array_equal(model.fit([corner, corner[::-1]]).readout_.weights, whole)
    assert not np.allclose(
        model.set_params(noise=0).fit([corner, corner[::-1]]).readout_.weights, whole
    )


@pytest.mark.parametrize("shared", [True, False])
def test_a_memory_mapped_field_is_not_copied(medium, tmp_path, shared, monkeypatch):
    monkeypatch.setattr(field_rows, "TILE_BYTES", 2**24)
    np.save(tmp_path / "field.npy", np.tile(medium.astype(np.float32), (3, 1, 1, 1)))
    mapped = np.load(tmp_path / "field.npy", mmap_mode="r")
    local = LocalStates(NGRC(0, 1, 1), 1, shared, progress=False)
    model = Forecaster(local, 1e-3).fit(np.array(mapped[:20]))  # compiled before measuring
    tracemalloc.start()
    model.fit(mapped)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < mapped.nbytes
    assert metrics.nrmse(medium[1:50], model.predict(medium[:49])) < 0.1


def test_a_perfect_model_gives_rounding_errors_and_the_whole_share(medium):
    hybrid = Hybrid(LocalStates(SMALL, progress=False), systems.Barkley().step)
    model = Forecaster(hybrid, ridge=0).fit(medium[:2000])
    np.testing.assert_allclose(model.forecast(medium[:2000], 20), medium[2000:2020], atol=1e-12)
    np.testing.assert_allclose(readout_shares(model, medium[:100])["knowledge"], 1, atol=1e-10)


def test_the_default_hybrid_outlasts_its_knowledge_model(medium):
    hybrid = Forecaster(Hybrid(LocalStates(ESN(50), progress=False), WRONG))
    baselines = [KnowledgeOnly(WRONG), fitted_knowledge(WRONG, 3, 1e-6)]
    ours, *others = (
        valid_steps(model.fit(medium[:1800]), medium[:1800], medium[1800:], 0.2, "rms")
        for model in (hybrid, *baselines)
    )
    assert ours > 1.5 * max(others)


def test_a_ring_is_recognized_and_forecast():
    flame = systems.KuramotoSivashinsky(64, 32.0).simulate(3000)
    model = Forecaster(LocalStates(ESN(150), 11, progress=False)).fit(flame[:2500])
    forecast = model.forecast(flame[:2500], 40)
    assert metrics.nrmse(flame[2500:2540], forecast, reference=flame) < 0.1
    turned = model.forecast(np.roll(flame[:2500], 20, axis=1), 40)
    np.testing.assert_allclose(turned, np.roll(forecast, 20, axis=1), atol=1e-9)


def test_each_axis_finds_its_own_edges(medium):
    assert LocalStates(SMALL).adapted_to(medium[::50]).edges == ("no-flux", "no-flux")
    cylinder = medium[::50, :, :1] * np.cos(2 * np.pi * np.arange(20) / 20 + 1)[:, None]
    assert LocalStates(SMALL).adapted_to(cylinder).edges == ("no-flux", "periodic")


def test_only_readouts_by_site_learn_a_law_that_varies():
    rates = np.linspace(0.1, 0.5, 10)
    field = np.sin(rates * np.arange(400)[:, None])
    shared, own = (
        Forecaster(LocalStates(NGRC(1, 1, 1), 1, flag)).fit(field[:300]).forecast(field[:300], 100)
        for flag in (True, False)
    )
    assert metrics.nrmse(field[300:], own) < 1e-6
    assert metrics.nrmse(field[300:], shared) > 0.5


@pytest.mark.parametrize("shared", [True, False])
def test_training_reports_progress_and_an_interrupt_keeps_the_old_model(medium, shared):
    field = medium[:1200, :8, :8]
    model, seen = Forecaster(LocalStates(SMALL, shared=shared), 1e-3), []
    with reporting_to(seen.append):
        before = model.fit(field).readout_
    assert seen == sorted(seen)
    assert seen[0] < seen[-1] == 1

    def interrupt(_):
        raise KeyboardInterrupt

    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        model.fit(2 * field)
    assert model.readout_ is before


def test_a_field_model_can_be_tuned(corner):
    best = tune(Forecaster(Hybrid(LocalStates(SMALL), WRONG), 1e-3), corner, 5, 3, progress=False)
    assert best.forecast(corner, 2).shape == (2, 5, 6, 2)


def with_nan(field):
    return np.where(field > 0.9, np.nan, field)


@pytest.mark.parametrize(
    ("reservoir", "message"),
    [
        (LocalStates(SMALL, patch=2), "patch must be odd"),
        (LocalStates(SMALL, patch=7), "fit the grid"),
        (LocalStates(SMALL, edges="open"), "edges must be one of"),
        (LocalStates(Hybrid(SMALL, WRONG)), r"Hybrid\(LocalStates"),
        (Hybrid(LocalStates(SMALL), with_nan), "with_nan returned NaN"),
        (Hybrid(LocalStates(SMALL), np.ravel), "ravel must return"),
        (SMALL, "give a field to LocalStates"),
    ],
)
def test_bad_set_ups_name_their_cause(corner, reservoir, message):
    with pytest.raises(ValueError, match=message):
        Forecaster(reservoir, 1e-3).fit(corner)


def test_bad_fields_name_their_cause(medium, corner):
    model = Forecaster(Hybrid(LocalStates(SMALL), with_nan), 1e-3)
    with pytest.raises(ValueError, match=r"field\[\.\.\., None\]"):
        model.fit(medium[..., 0])
    model.fit(corner / 2)
    with pytest.raises(ValueError, match=r"shape \(6, 5, 2\) where \(5, 6, 2\)"):
        model.forecast(corner.swapaxes(1, 2), 1)
    with pytest.raises(ValueError, match="with_nan returned NaN"):
        model.forecast(corner + 1, 1)
    with pytest.raises(ValueError, match="not of fields"):
        StartingMap().fit(corner, model)
