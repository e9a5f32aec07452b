"""How much each signal counts. `scripts/fit_checker.py` prints these weights."""

from typing import NamedTuple


class Signals(NamedTuple):
    """What is measured of a claim against its evidence."""

    # The model's log-odds, for whichever of the narrow and the wide evidence does better.
    entailment: float
    likely_entailment: float
    contradiction: float
    # How well the claim's least matched tokens find a match, early and late in the model. A word
    # that is in the passage, but plays another part there, matches early only.
    early_match: float
    late_match: float
    relevance: float
    # The shares of the claim's words, and of its pairs of words, that the evidence holds.
    words: float
    word_pairs: float
    facts: float
    missing_figures: float
    missing_names: float
    overstates: float


WEIGHTS = Signals(
    entailment=0.139,
    likely_entailment=0.175,
    contradiction=-0.106,
    early_match=-1.856,
    late_match=3.050,
    relevance=0.074,
    words=0.868,
    word_pairs=0.881,
    facts=0.160,
    missing_figures=-1.369,
    missing_names=-0.619,
    overstates=-1.098,
)
BIAS = -1.967
# Stricter than even odds: to pass a false sentence is worse than to doubt a true one.
PASS_MARK = 0.45
SURE_MARK = 1.2


def score(signals: Signals) -> float:
    return BIAS + sum(weight * signal for weight, signal in zip(WEIGHTS, signals, strict=True))
