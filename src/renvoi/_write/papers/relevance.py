"""Put a sentence that a language model wrote to the test that quotes of papers must pass."""

from collections.abc import Sequence
from dataclasses import replace

from renvoi._core.passage import Part, Passage
from renvoi._core.types import Source
from renvoi._text.language import detect

from .choice import Choice, lack_of
from .confidence import confidence_features
from .ranking import PaperRanking, PaperTools
from .weights import probability

# Lower than for a quote: the model has chosen its passage, and has words of its own.
_MIN_CONFIDENCE = 0.25


def answers_from_papers(
    choices: Sequence[Choice],
    passages: Sequence[Passage],
    tools: PaperTools,
    sentence: str,
    source: Source,
) -> bool:
    """Whether a sentence would answer a part of the question, if the cited paper said it.

    `passages` are those of the answer's sources, in order.
    """
    cited = passages[source.number - 1]
    parts = (Part("text", 0, len(sentence)),)
    written = replace(cited, text=sentence, parts=parts, lang=detect(sentence) or cited.lang)
    return any(_would_be_quoted(written, choice, tools) for choice in choices)


def _would_be_quoted(written: Passage, choice: Choice, tools: PaperTools) -> bool:
    gathered = replace(choice.ranking.gathered, passages=[written])
    ranking = PaperRanking(choice.ranking.measures.asked, gathered, tools)
    ranking.read_shortlist()
    for entry in ranking.best:
        confidence = probability(confidence_features(ranking, entry), tools.weights.confidence)
        has_value = entry.features.get("has_wanted_value", True)
        if has_value and confidence >= _MIN_CONFIDENCE and lack_of(entry, 1.0) is None:
            return True
    return False
