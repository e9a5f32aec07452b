"""The fitted weights, which `python -m scripts.fit.papers` writes to `weights.json`."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Weights:
    """Four linear models, each as log-odds by feature. They suit only today's neural models.

    `shortlist` chooses the candidates that those read, and `selection` the best of them.
    `confidence` says whether it answers, and `supersession` whether a later one overrides it.
    """

    shortlist: dict[str, float]
    selection: dict[str, float]
    confidence: dict[str, float]
    supersession: dict[str, float]


@cache
def fitted_weights() -> Weights:
    """The weights that come with Renvoi."""
    return Weights(**json.loads(files(__package__).joinpath("weights.json").read_text("utf-8")))


def log_odds(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The weighted sum of some features."""
    return sum(weights.get(name, 0.0) * value for name, value in features.items() if value)


def probability(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    """The probability that a logistic model gives to some features."""
    return 1 / (1 + math.exp(-max(-30.0, log_odds(features, weights))))
