"""Whether a text says that something holds, or that it is excluded, refused or forbidden."""

import re
from collections.abc import Mapping

from renvoi._text.spelling import fold

from .lines import SourceSentence, roots

_NEGATIVE = re.compile(
    r"\b(?:pas(?! (?:plus|moins|depasser|exceder))|aucune?|jamais|ni|nul(?:le)?|n(?:e |')\w+ plus"
    r"|non (?:compris|inclus|couvert|garanti|assure|rembours|autoris|admis|accept|fourni|pris)\w*"
    r"|interdi\w+|exclu(?:e?s?|t|ent|sions?)|refus\w*|rejet\w*|prohib\w+|proscri\w+|defendu\w*"
    r"|en sus|en supplement|en option|en plus(?! d)"
    r"|not(?! (?:more|less|exceed))|no(?! (?:more|less|later))|never|cannot|neither|nor|\w+n't"
    r"|exclu(?:de[ds]?|sions?)|forbid\w*|bann?(?:ed|s)|optional|extra|separately)\b"
)
_EXCEPTION = r"sauf|hormis|excepte|a l'exception|a l'exclusion|except|excluding|other than"
_JOINT = re.compile(rf"\b(?=(?:{_EXCEPTION})\b)| ?[;:] |,? (?:mais|but|tandis que|alors que) ")
_CONDITION = re.compile(
    r"\b(?:si|s'il|lorsqu\w*|quand|if|when|unless|qui|which|who)\b(?:[^,:]|, or )*"
)


def is_negative(text: str) -> bool:
    """Whether a statement denies, excludes or forbids. Its conditions do not count."""
    plain = fold(text)
    if plain.startswith("c'est"):
        plain = plain.replace(" qui ", " ", 1)
    return bool(_NEGATIVE.search(_CONDITION.sub("", plain)))


def rules_out(line: SourceSentence, weights: Mapping[str, float]) -> bool:
    """Whether the part of a line that has most of these word roots is a negative one."""
    own = line.text.removeprefix(line.lead)
    clauses = [own] if line.cells else [part for part in _JOINT.split(fold(own)) if part.strip()]
    if not clauses:
        return False
    clause = max(
        clauses, key=lambda part: sum(weights.get(root, 0) for root in set(roots(part, line.lang)))
    )
    # « Acceptés pour la garderie, mais pas pour la cantine » has its verb in the other clause.
    short = [part for part in clauses[1:] if re.match(rf"(?:pas|non|not|{_EXCEPTION})\b", part)]
    clause = next((part for part in short if weights.keys() & roots(part, line.lang)), clause)
    if re.match(_EXCEPTION, clause):
        return not is_negative(f"{line.lead} {clauses[0]}")
    is_fragment = line.kind != "text" or not line.text.endswith(".")
    above = line.lead or (line.heading if is_fragment else "")
    return is_negative(above) or is_negative(clause)
