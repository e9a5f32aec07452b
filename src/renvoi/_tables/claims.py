"""Check a total, a count or a difference that a sentence claims, by computing it again."""

import re
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from renvoi._text.language import Lang
from renvoi._text.markers import find_markers
from renvoi._text.values import parse_value

from . import cues
from .catalogue import Catalogue
from .compute import compute
from .figures import rounded
from .run import Result
from .when import find_days
from .wording import MAX_QUESTION_LENGTH, normalise
from .working import decimals_in

_FIGURE = re.compile(
    r"(?<![\w/.,-])(?P<before>[€£$] ?)?(?P<digits>\d+(?:[ ,.]\d{3})*(?:[.,]\d+)?)(?![\w/-])"
    r"(?P<after> ?(?:[€£$%]|(?:euros?|eur|gbp|usd)\b))?"
)
_CHECKED = ("sum", "count", "distinct", "mean", "monthly_mean", "difference", "share", "max", "min")


class Recomputed(NamedTuple):
    """What the tables give for a claim, and whether the claim has that figure."""

    result: Result
    is_right: bool


def recompute(sentence: str, lang: Lang, catalogue: Catalogue, today: date) -> Recomputed | None:
    """Ask the question that a sentence answers. None if it claims nothing that can be computed."""
    for marker in reversed(find_markers(sentence)):
        sentence = sentence[: marker.start] + sentence[marker.end :]
    if len(sentence) > MAX_QUESTION_LENGTH:
        return None
    text = normalise(sentence.replace("**", ""))
    spans = [match.span() for cue, _ in cues.THRESHOLDS for match in cue.finditer(text)]
    spans += [(start, end) for _, start, end in find_days(text, today, compares=False)]
    figures = [
        found
        for found in _FIGURE.finditer(text)
        if not any(start <= found.start("digits") < end for start, end in spans)
    ]
    if len(figures) != 1:
        return None
    [figure] = figures
    claimed = parse_value(figure[0].strip(), lang)
    has_unit = bool(figure["before"] or figure["after"])
    counts = not has_unit and bool(re.match(r" [a-z]{3}", text[figure.end() :]))
    asked = "%" if claimed.type == "percent" else "combien de" if counts else "combien"
    question = f"{text[: figure.start()]} {asked} {text[figure.end() :]}"
    outcome = compute(question, (), lang, catalogue, today) if claimed.normal else None
    if not outcome or outcome.rivals or not isinstance(result := outcome.result, Result):
        return None
    plan = result.plan
    if plan.operation not in _CHECKED or plan.group or plan.calendar or plan.limit > 1:
        return None
    value = Decimal(claimed.normal)
    decimals = min(-int(value.as_tuple().exponent), max(2, decimals_in(result)))
    is_same_unit = not (claimed.unit and result.unit) or claimed.unit == result.unit
    is_right = is_same_unit and rounded(result.value, decimals) == value
    # « A payé 40 € de courses en mars » may be about one purchase, which a passage can show.
    names_operation = plan.operation != "sum" or bool(cues.TOTAL.search(text))
    measure = plan.measure
    is_one_row = measure and any(measure.values[n] == value * measure.divisor for n in result.rows)
    # « La bourse s'élève à 3 828 € pour l'année » is not about what has been received so far.
    is_about_all_rows = names_operation or (cues.PAST.search(text) and not is_one_row)
    if not (is_right or is_about_all_rows):
        return None
    # A difference has a direction, which only its words would tell.
    if is_right and plan.operation == "difference" and not re.search(r"difference|ecart", text):
        first, second = result.sides
        says_more = bool(re.search(r"\b(?:plus|more)\b", text))
        is_right = says_more == (first.value > second.value)
    return Recomputed(result, is_right)
