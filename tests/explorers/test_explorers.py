import numpy as np
import pytest

from rcwidgets import explorers
from rcwidgets.explorers._forecast_panel import divergence_note, forecast_tables

pytestmark = pytest.mark.filterwarnings("ignore::rcwidgets.DivergenceWarning")


@pytest.mark.parametrize("name", explorers.__all__)
def test_show_as_python_reproduces_the_figure(name, capsys):
    explorer = getattr(explorers, name)()
    for settings in [{}, *explorer.definition.presets.values()]:
        frame, variables = explorer.frame(**settings), {}
        exec(frame.code, variables)
        claims = capsys.readouterr().out.splitlines() or [variables["result"]["summary"]]
        assert all(claim in frame.summary for claim in claims)


def test_a_diverged_forecast_is_marked_from_its_step():
    forecast = np.array([1, 2, np.nan, np.nan])
    tables = forecast_tables(np.arange(4) / 2, np.zeros(4), forecast, valid=0.5)
    assert (list(tables["diverged"]["start"]), list(tables["diverged"]["end"])) == ([1], [1.5])
    assert "step 2" in divergence_note(forecast)
    assert not len(forecast_tables(np.arange(2), np.zeros(2), forecast[:2], 1)["diverged"]["start"])
