import json

import numpy as np

from analysis.outliers.deletion_envelopes import deletion_envelope
from analysis.outliers.rule import DeletionCurve, clean_size, find_signal

# In these, FSDA goes on trying to confirm a signal that it has already rejected.
STALE_SIGNAL_CASES = (37, 38)


def cases(reference, name):
    return json.loads((reference / "fsda" / name).read_text())["cases"]


def test_envelopes(reference):
    for case in cases(reference, "mdr_envelopes.json"):
        m = np.arange(case["m_first"], case["n"])
        ours = [deletion_envelope(level, m, case["n"], case["p"]) for level in case["prob"]]
        np.testing.assert_allclose(np.transpose(ours), case["envelope"], rtol=1e-8)


def test_rule(reference):
    for number, case in enumerate(cases(reference, "fsr_rule_cases.json"), 1):
        if number not in STALE_SIGNAL_CASES:
            curve = DeletionCurve(np.array(case["mdr"]), case["n"], case["p"])
            signal = find_signal(curve)
            outliers = case["n"] - clean_size(curve, signal) if signal else 0
            assert (signal, outliers) == (case["signal_step"], case["n_outliers_lag0"]), number
