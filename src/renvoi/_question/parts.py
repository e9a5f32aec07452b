"""Questions that ask several things, or that compare."""

import re

from renvoi._text.spelling import fold, words, wordset

MAX_PARTS = 4

_PRONOUNS = wordset("je j on il elle ils elles nous vous ca c i we it he she they you")
_ASKS = (
    r"(?:qu[ei]|qu'|quoi|quel(?:le)?s?|quand|combien|comment|pourquoi|où|est-ce"
    r"|what|which|when|who|how|where|why)\b"
)
_ASKING_WORD = re.compile(rf"\b{_ASKS}", re.IGNORECASE)
_AND = re.compile(r",? (?:et|and|ainsi que|puis|\+|&) |\? +(?:et |and )?(?=\w)", re.IGNORECASE)
# « entre le bail et l'avenant » is one thing.
_BETWEEN = re.compile(r"\b(?:entre|between)\b(?!.* (?:et|and) )", re.IGNORECASE)
_COMPARISON = re.compile(
    r"\b(?:compar\w+|vs|versus|differences?|chacune?|respecti\w+|(?:les|des|aux|mes|nos) deux"
    r"|l[ae]quel(?:le)?|(?:la|le) (?:plus|moins) \w+|(?:plus|moins) cher\w*|par rapport"
    r"|both|each of|the two|cheape\w+|cheaper|better|(?:which|who) (?:\w+ ){0,5}\w+(?:er|est)"
    r"|(?:ou|or) (?:\w+ ){0,2}\w+$|entre .* et|between .* and)\b"
)


def split_parts(question: str) -> list[str]:
    """The pieces on either side of each « et », which may or may not each ask something."""
    parts, start = [], 0
    for joint in _AND.finditer(question):
        before = question[start : joint.start()]
        if words(before) and not _BETWEEN.search(before):
            parts.append(before.strip())
            start = joint.end()
    parts.append(question[start:].strip())
    return parts if len(parts) <= MAX_PARTS else [question]


def is_noun_phrase(part: str) -> bool:
    """Whether a piece of a question only names something: « la franchise », « loyer mensuel »."""
    return _PRONOUNS.isdisjoint(words(part)) and not asks_something(part)


def asks_something(part: str) -> bool:
    """Whether a piece of a question has an asking word of its own."""
    return bool(_ASKING_WORD.search(part) or re.match(r"ou (?:est|se|sont|a)\b", fold(part)))


def may_compare(question: str) -> bool:
    """Whether a question's wording sets two things side by side."""
    return bool(_COMPARISON.search(" ".join(words(question))))
