"""Whether passages on the right subject also hold the answer."""

from .._rank.ranking import Ranking
from .._text.language import Lang
from .expected import holds_expected
from .worth import Weighed

# The logarithm of the odds that they do; docs/quality.md has the method.
_PER_PASSAGE_LOGIT = 0.42
_PER_SENTENCE_LOGIT = 0.18
_HOLDS_THE_WORDS = 1.5
_IN_ANOTHER_LANGUAGE = 0.8
# What is asked for so precisely is often missing, and a near miss scores well.
_WANTS_A_KIND = 0.9
_LACKS_THE_KIND = 0.5
_OPEN_QUESTIONS = {"definition": 1.9, "account": 0.3, "method": 0.3}
_ENOUGH = -0.5


def is_answered(ranking: Ranking, weighed: list[Weighed], lang: Lang) -> bool:
    passages = list(dict.fromkeys(one.unit.passage for one in weighed))
    holds = holds_expected(ranking.query, weighed[0].unit.text)
    odds = (
        _PER_PASSAGE_LOGIT * ranking.best
        + _PER_SENTENCE_LOGIT * max(one.score for one in weighed)
        + _HOLDS_THE_WORDS * ranking.share_held(passages, lang)
        + _IN_ANOTHER_LANGUAGE * (passages[0].lang not in (lang, None))
        + _OPEN_QUESTIONS.get(ranking.reading.asks.wanted, 0)
        - _WANTS_A_KIND * (holds is not None)
        - _LACKS_THE_KIND * (holds is False)
    )
    return odds >= _ENOUGH
