"""Questions that ask several things, or that compare."""

import re

from renvoi._text.spelling import words, wordset

MAX_PARTS = 4

_PRONOUNS = wordset("je j on il elle ils elles nous vous ca c i we it he she they you")
# Past the first word, « qui » and « que » may only open a relative clause.
_ASKING_WORD = re.compile(
    r"^\W*(?:\w+ )?(?:qui|que|qu|ou|est ce)\b|\b(?:qui|ou)$"
    r"|\b(?:quoi|quel(?:le)?s?|quand|combien|comment|pourquoi|what|which|when|who|how|where|why)\b"
)
_AND = re.compile(r",? (?:et|and|ainsi que|puis|\+|&) |\? +(?:et |and )?(?=\w)", re.IGNORECASE)
# « entre le bail et l'avenant » is one thing.
_BETWEEN = re.compile(r"\b(?:entre|between)\b(?!.* (?:et|and) )", re.IGNORECASE)
_COMPARISON = re.compile(
    r"\b(?:compar\w+|vs|versus|differences?|chacune?|respecti\w+|(?:les|des|aux|mes|nos) deux"
    r"|l[ae]quel(?:le)?|(?:la|le) (?:plus|moins) \w+|(?:plus|moins) cher\w*|par rapport"
    r"|both|each of|the two|cheape\w+|cheaper|better|(?:which|who) (?:\w+ ){0,5}\w+(?:er|est)"
    r")\b"
)
_ALTERNATIVE = re.compile(r"\w (?:ou|or|et|and|vs|versus|que|than|contre) \w")
_CHEAPER = re.compile(r"(?:l[ae] )?(?:moins|plus) ch[eè]re?s?|cheape\w+|(?:more|less) expensive")
_COMPARING = re.compile(
    r"\b(?:compar\w+|vs|versus|entre|between|ou|or|et|and|de chacune?|each|l[ae]quel(?:le)?)\b",
    re.IGNORECASE,
)
_COMPLEMENT = re.compile(r" (?:du|de la|de l'|des|pour|chez|dans|sur|of|for|in|on|at)\b.*")


def may_name_sides(question: str) -> bool:
    """Whether a question may set two names side by side: « Mutualis ou Préviane »."""
    return may_compare(question) or bool(_ALTERNATIVE.search(" ".join(words(question))))


def as_single_question(side: str) -> str:
    """One side of a comparison, less the words that compare. « Moins cher » asks for a price."""
    side = _CHEAPER.sub("prix total", side)
    return " ".join(_COMPARING.sub(" ", side).split())


def complement_of(part: str) -> str:
    """What ends « le délai de la pose », and goes with « le prix » too if that comes before."""
    found = _COMPLEMENT.search(part)
    return found[0] if found else ""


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
    return bool(_ASKING_WORD.search(" ".join(words(part))))


def may_compare(question: str) -> bool:
    """Whether a question's wording sets two things side by side."""
    return bool(_COMPARISON.search(" ".join(words(question))))
