"""Two ways of giving one person's part to another: a wrong « votre », and two names swapped."""

import re

from renvoi._text.spelling import fold

from .facts import Fact, facts, is_stated
from .parties import Mismatch

_YOURS = re.compile(r"\b(?:votre|vos|your) (\w{3,})")
_SOMEONE_ELSE = (
    r"(?:voisin|d[eu] dess[ou]+s|d'a cote|mitoyen|tiers|un autre|une autre|partie adverse|copropr"
    r"|neighbou?r|upstairs|downstairs|next door|above|below|another|third party)"
)
_PASSIVE = re.compile(r"\b(?:par|by)\b")
_COORDINATED = re.compile(r"\W*(?:(?:et|ou|and|or)\b\W*(?:\w{1,4}\W+)?)?")


def other_owner(claim: str, evidence: str) -> Mismatch | None:
    """Return the words at odds, if a claim calls the reader's what is said to be someone else's."""
    plain = fold(evidence)
    if re.search(_SOMEONE_ELSE, fold(claim)):
        return None
    for yours in _YOURS.finditer(fold(claim)):
        noun = re.escape(yours[1].removesuffix("s"))
        theirs = re.search(
            rf"\b{noun}s?(?:[ '-]\w+){{0,4}}? (?=d[eu']|of|in)[\w' ]{{0,26}}?{_SOMEONE_ELSE}\w*"
            rf"|{_SOMEONE_ELSE}[\w ]{{0,12}}'s (?:\w+ )?{noun}",
            plain,
        )
        if theirs and not re.search(rf"\b(?:votre|vos|your) (?:\w+ )?{noun}", plain):
            return Mismatch(_as_written(claim, yours), _as_written(evidence, theirs), True)
    return None


def swapped_names(claim: str, stated: list[Fact], evidence: str) -> Mismatch | None:
    """Return two names that a claim and its evidence put on opposite sides of a verb."""
    theirs = [fact for fact in facts(evidence, None) if fact.kind == "name"]
    pairs = [
        (ours, found[0])
        for ours in stated
        if ours.kind == "name"
        and len(found := [name for name in theirs if is_stated(ours, name.text, None)]) == 1
    ]
    if len(pairs) != 2 or pairs[0][1].start <= pairs[1][1].start:
        return None
    (first, their_last), (last, their_first) = pairs
    gaps = [claim[first.end : last.start], evidence[their_first.end : their_last.start]]
    if any(_COORDINATED.fullmatch(gap) for gap in gaps):
        return None
    if bool(_PASSIVE.search(gaps[0])) != bool(_PASSIVE.search(gaps[1])):
        return None
    return Mismatch(first.text, their_first.text, False)


def _as_written(text: str, found: re.Match[str]) -> str:
    return text[found.start() : found.end()] if len(text) == len(found.string) else found[0]
