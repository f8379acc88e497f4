import os
import subprocess
import sys

import numpy as np
import pytest

from rcwidgets.reservoirs import chebyshev_weights, logistic_weights

PINNED = "716f634537f6d37479474e19115947ed059fd9ec0aad8863229e9d77b05deb0f"
DIGEST = """
import hashlib
from rcwidgets.reservoirs import chebyshev_weights, logistic_weights
parts = [logistic_weights(65, 8), logistic_weights(57, 300, r=4.0, amplitude=0.9, stretch=0.7)]
parts += [chebyshev_weights(65, 520, k) for k in (2, 3, 5, 100)]
digest = hashlib.sha256(b"".join(part.astype("<f8").tobytes() for part in parts)).hexdigest()
"""


def test_the_weights_are_pinned_to_the_bit():
    variables = {}
    exec(DIGEST, variables)
    assert variables["digest"] == PINNED


@pytest.mark.parametrize("setting", [{"NUMBA_CPU_NAME": "generic"}, {"NUMBA_DISABLE_JIT": "1"}])
def test_other_instructions_give_the_same_bits(setting):
    command = [sys.executable, "-c", DIGEST + "print(digest)"]
    result = subprocess.run(command, env=os.environ | setting, capture_output=True, text=True)
    assert result.stdout.strip() == PINNED, result.stderr


def test_logistic_chains_follow_the_closed_form_at_r_four():
    weights = logistic_weights(5, 12, r=4, amplitude=0.8, stretch=1.5)
    seeds = 0.8 * np.sin(np.arange(1, 6) * np.pi / (59 * 1.5))
    expected = np.sin(2.0 ** np.arange(12)[:, None] * np.arcsin(np.sqrt(seeds))) ** 2
    np.testing.assert_allclose(weights, expected, atol=1e-9)


@pytest.mark.parametrize("k", [1, 2, 5, 2.5])
def test_each_chebyshev_row_is_the_map_of_the_one_above(k):
    weights = chebyshev_weights(7, 200, k, amplitude=0.9, stretch=3)
    np.testing.assert_allclose(weights[0], 0.9 * np.sin(np.arange(1, 8) * np.pi / 24))
    np.testing.assert_allclose(weights[1:], np.cos(k * np.arccos(weights[:-1])), atol=1e-12)


def test_rounding_never_carries_a_chebyshev_orbit_away():
    for k in (3, 7, 100):
        assert np.abs(chebyshev_weights(499, 2000, k, amplitude=1, stretch=1)).max() <= 1
