"""The ways in which a small model invents while keeping to its source's words.

Shared words carry such a sentence past the blend, so each has a rule.
"""

import re
from collections.abc import Callable

from renvoi._text.spelling import WORD, fold, words

from .claims import Claim
from .features import ClaimFeatures
from .lines import roots

_STUTTER = re.compile(r"\b((?:\w+ ){2,6})(?:(?:et|ou|and|or) )?\1")
_SUBJECT = re.compile(r"(?:Les? |La |L['’]|The )(\w+) (?:est|sont|a|ont|is|are|has|have)\b")
_LISTED = re.compile(r"[\w-]+, [\w-]+,? (?:et|and) [\w-]+")
# A share of the claim's pairs of words, then a probability of the model's.
_COPIED = 0.6
_UNLIKELY = 0.25


def invention(claim: Claim, found: ClaimFeatures, is_held: Callable[[str], bool]) -> str | None:
    """Return the words that show a claim to be invented, if any.

    `is_held` says whether the sources have a word root.
    """
    passage = " ".join(words(found.passage))
    stutter = _STUTTER.search(" ".join(words(claim.text)) + " ")
    if stutter and roots(stutter[1], claim.lang) and stutter[0].strip() not in passage:
        return stutter[0].strip()
    if found.lang != claim.lang:
        return None

    def foreign(text: str) -> str | None:
        own = (word for word in WORD.findall(text) if word.isalpha())
        return next((w for w in own if not all(map(is_held, roots(fold(w), claim.lang)))), None)

    # A sentence of the source, under another subject.
    subject = _SUBJECT.match(claim.text)
    is_copy = found.signals.word_pairs >= _COPIED
    if is_copy and subject and foreign(subject[1]):
        return subject[1]
    # An item added to a list, if the model does not believe it either.
    if max(found.narrow.entails, found.wide.entails) < _UNLIKELY:
        return foreign(" ".join(_LISTED.findall(claim.text)))
    return None
