"""How much each signal counts. `scripts/fit/checker.py` prints these weights."""

from collections.abc import Mapping
from typing import NamedTuple


class Signals(NamedTuple):
    """What is measured of a claim against its evidence."""

    # The model's log-odds, for whichever of the narrow and the wide evidence does better.
    entailment: float
    likely_entailment: float
    narrow_entailment: float
    contradiction: float
    wide_contradiction: float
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
    # Whether a figure or a date was found, and then the signals above that count otherwise.
    has_value: float
    value_entailment: float
    value_contradiction: float
    value_words: float
    # By how much another value fits better: by its words, by the reranker and by the model.
    rival_words: float
    rival_relevance: float
    rival_entailment: float
    # If it fits better, the probability that the claim would be entailed with that value.
    rival_wins: float
    # Whether only the evidence is negative, or both it and the claim.
    excluded: float
    both_negative: float
    # Whether the evidence has another party act, and either lacks the claim's or casts it
    # otherwise.
    other_party: float
    swapped_parties: float
    answers_question: float


class Blend(NamedTuple):
    """A linear model of the log-odds that the evidence supports a claim.

    A claim passes from `pass_mark`, and is beyond doubt from `sure_mark`.
    """

    weights: Mapping[str, float]
    bias: float
    pass_mark: float
    sure_mark: float

    def score(self, signals: Signals) -> float:
        """Return the log-odds for these signals."""
        weighted = (weight * getattr(signals, name) for name, weight in self.weights.items())
        return self.bias + float(sum(weighted))


# The marks are stricter than even odds: to pass a false sentence is worse than to doubt a true one.
PROSE = Blend(
    weights={
        "entailment": 0.135,
        "likely_entailment": 0.183,
        "contradiction": -0.106,
        "early_match": -1.861,
        "late_match": 3.050,
        "relevance": 0.075,
        "words": 0.856,
        "word_pairs": 0.882,
        "facts": 0.160,
        "missing_figures": -1.371,
        "missing_names": -0.613,
        "overstates": -1.106,
    },
    bias=-1.969,
    pass_mark=0.35,
    sure_mark=1.2,
)
PAPERS = Blend(
    weights={
        "entailment": 0.153,
        "likely_entailment": 0.119,
        "narrow_entailment": 0.167,
        "contradiction": 0.013,
        "wide_contradiction": -0.184,
        "early_match": -1.355,
        "late_match": -0.471,
        "relevance": 0.058,
        "facts": 0.039,
        "missing_names": -0.443,
        "overstates": -0.76,
        "has_value": 1.307,
        "value_entailment": -0.15,
        "value_contradiction": -0.093,
        "rival_words": -4.176,
        "rival_relevance": -0.137,
        "rival_entailment": -0.45,
        "rival_wins": -1.732,
        "excluded": -2.439,
        "both_negative": 1.703,
        "other_party": -4.301,
        "swapped_parties": -1.642,
        "answers_question": 0.834,
    },
    bias=-0.108,
    pass_mark=0.7,
    sure_mark=1.5,
)
