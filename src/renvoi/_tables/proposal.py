"""A plan that a language model proposes for a question with words that a table lacks.

The model only fills in a form, whose every choice comes from the table. Periods, thresholds and the
words that code understood are not its to change, and it computes nothing.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from renvoi._text.spelling import one_line, shorten

from .candidates import candidate_of
from .matching import Match
from .measures import WrongTableError
from .plan import Filter, Plan
from .planner import Planner
from .table import Column, Table
from .wording import Word, Wording

# From the text of a form and its JSON schema, to the model's reply.
Propose = Callable[[str, dict[str, Any]], Any]

_NONE = "none"
_OPERATIONS = ("sum", "count", "mean", "max", "min", "list")
_MAX_UNKNOWN_WORDS, _MAX_CATEGORIES, _MAX_VALUES, _MAX_NAME_LENGTH = 2, 24, 32, 40
# A small model needs examples of a synonym, of a mere neighbour and of a stranger.
_FORM = """Plan a question on a table, as JSON. A word's synonym is the value that means the same. \
It is "none" if every value means something else, or covers much more.

Type: Salaires, Déplacements, Fournitures
Total des paies de mai
{{"synonyms": {{"paies": "Salaires"}}, "operation": "sum"}}
Combien de dépenses en agrafes ?
{{"synonyms": {{"agrafes": "none"}}, "operation": "count"}}
Coût moyen des trajets
{{"synonyms": {{"trajets": "Déplacements"}}, "operation": "mean"}}
Total de la publicité
{{"synonyms": {{"publicite": "none"}}, "operation": "sum"}}

{columns}
{question}"""


class Proposal(NamedTuple):
    """A plan that passed every test. `readings` has what each unknown word was taken for."""

    plan: Plan
    readings: dict[str, str]


def proposed_plan(
    question: str, wording: Wording, table: Table, propose: Propose, today: date
) -> Proposal | None:
    """Ask a model what a question's unknown words are in a table. None if there is any doubt."""
    candidate = None if table.paper_kind else candidate_of(table, wording, today)
    values = _values(table)
    if not (candidate and values and 0 < len(candidate.match.unknown) <= _MAX_UNKNOWN_WORDS):
        return None
    unknown = candidate.match.unknown
    reply = propose(_form(question, values), _schema(values, unknown))
    readings = reply.get("synonyms") if isinstance(reply, dict) else None
    if not isinstance(readings, dict):
        return None
    readings = {word.text: str(readings.get(word.text)) for word in unknown}
    if not values.keys() >= set(readings.values()):
        return None
    match = _completed(candidate.match, readings, values)
    try:
        plan = Planner(table, candidate.wording, match, today).plan()
    except WrongTableError:
        return None
    # An unknown word may have been the operation itself, such as « médiane ».
    is_agreed = plan.operation == reply.get("operation") or plan.operation not in _OPERATIONS
    return Proposal(plan, readings) if is_agreed else None


def _values(table: Table) -> dict[str, Column]:
    """The values of the columns of categories. One that two columns share is left out."""
    columns = [each for each in table.of_type("text") if len(each.distinct) <= _MAX_CATEGORIES]
    values: dict[str, Column] = {}
    for column in sorted(columns, key=lambda each: len(each.distinct)):
        own = [text for text in column.distinct if len(text) <= _MAX_NAME_LENGTH and text != _NONE]
        if len(values) + len(own) <= _MAX_VALUES:
            shared = values.keys() & own
            values |= dict.fromkeys(own, column)
            values = {text: holder for text, holder in values.items() if text not in shared}
    return values


def _form(question: str, values: dict[str, Column]) -> str:
    lines = []
    for column in dict.fromkeys(values.values()):
        own = ", ".join(text for text, holder in values.items() if holder is column)
        lines.append(one_line(f"{shorten(column.name, _MAX_NAME_LENGTH)}: {own}"))
    return _FORM.format(columns="\n".join(lines), question=one_line(question))


def _schema(values: dict[str, Column], unknown: list[Word]) -> dict[str, Any]:
    def exactly(fields: dict[str, Any]) -> dict[str, Any]:
        closed = {"required": list(fields), "additionalProperties": False}
        return {"type": "object", "properties": fields, **closed}

    synonyms = exactly({word.text: {"enum": [_NONE, *values]} for word in unknown})
    return exactly({"synonyms": synonyms, "operation": {"enum": list(_OPERATIONS)}})


def _completed(match: Match, readings: dict[str, str], values: dict[str, Column]) -> Match:
    """The match, with each unknown word as a condition on the value that it was taken for."""
    choices = list(match.choices)
    for word in match.unknown:
        text = readings[word.text]
        is_negated = word.follows == "negation"
        choices.append([Filter(values[text], frozenset([text]), (word,), True, is_negated)])
    choices.sort(key=lambda filters: filters[0].words[0].start)
    return replace(match, choices=choices, unknown=[])
