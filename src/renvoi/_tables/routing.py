"""Whether a question that tables could answer is theirs, or is better left to quotes."""

from dataclasses import replace

from . import cues
from .candidates import Candidate
from .catalogue import Catalogue
from .lexicon import RECEIVING, ROW_NOUNS, SPENDING
from .measures import named_measures
from .plan import Plan
from .run import count_rows

_BILLS = ("invoice", "receipt")


def is_left_to_quotes(best: Candidate, catalogue: Catalogue) -> bool:
    """Whether a question whose words all match a table should still be answered by quotes."""
    wording, plan, table = best.wording, best.plan, best.table
    if not _points_to_its_table(best):
        return True
    if plan is None:
        return table.is_incidental or not (wording.is_firm or wording.says(cues.PAST))
    if wording.is_only_grouped and not (plan.group or plan.calendar):
        return not wording.mentions(SPENDING)
    rows = count_rows(replace(plan, bounds=()))
    if table.paper_kind:
        asks_for_several = wording.is_firm and _is_named_in_the_plural(best)
        return rows < 2 and not (asks_for_several and (not rows or plan.operation == "count"))
    if _is_a_look_up(best, plan, rows):
        return True
    words = [word.text for word in wording.words if not word.is_optional]
    if not rows and wording.days and not wording.is_firm and not _asks_for_rows(best):
        return catalogue.texts_mention(words, _BILLS)
    return _could_be_stated(best, plan, rows) and catalogue.texts_mention(words)


def is_engaged(candidate: Candidate) -> bool:
    """Whether a question wants a computation on a table, though it has words that are not in it."""
    table, wording, match = candidate.table, candidate.wording, candidate.match
    is_past = wording.says(cues.PAST)
    if table.is_incidental or wording.operation in ("first", "last"):
        return False
    if wording.is_only_grouped and not wording.mentions(SPENDING):
        return False
    if not (wording.is_firm or is_past):
        return False
    # « Compare les conditions des deux devis » sets no rows against others.
    has_sides = bool(wording.days or match.choices) or wording.mentions(SPENDING)
    if wording.operation == "difference" and not has_sides:
        return False
    if table.paper_kind:
        return wording.is_firm and _is_named_in_the_plural(candidate)
    is_a_spending = wording.mentions(SPENDING) or (wording.days and wording.says(cues.FLOWS))
    if is_a_spending and table.has_money and table.direction != "in":
        return True
    plurals = [word for word in match.naming if not word.is_optional]
    plurals += [word for word, column in match.named("number") if column.direction]
    if wording.is_firm and wording.operation in ("sum", "mean") and table.has_money:
        plurals += [filters[0].words[0] for filters in match.choices if filters[0].is_whole]
    if any(word.is_plural for word in plurals) or wording.says(cues.TABLE):
        return True
    return is_past and (match.is_named or bool(wording.days and named_measures(wording, match)))


def texts_may_answer(candidate: Candidate, catalogue: Catalogue) -> bool:
    """Whether a text has the words that a table lacks: a bill, if one thing was bought."""
    wording, match = candidate.wording, candidate.match
    words = [word.text for word in match.unknown]
    if wording.mentions(SPENDING) and wording.says(cues.PAST) and len(words) == 1:
        verbs = [word.text for word in wording.words if word.key in SPENDING]
        return catalogue.texts_mention(words, _BILLS) or catalogue.texts_mention(words + verbs)
    if wording.mentions(SPENDING):
        return catalogue.texts_mention(words)
    words += [word.text for word in match.naming if not word.is_optional]
    return catalogue.texts_mention(words)


def _points_to_its_table(candidate: Candidate) -> bool:
    """« Ça coûte combien en moyenne ? » has no word that a table lacks, nor any that it has."""
    wording, match = candidate.wording, candidate.match
    if match.choices or match.naming or wording.days or wording.thresholds or wording.calendar:
        return True
    if any(word.role or not word.is_optional for word in match.columns):
        return True
    if wording.mentions(SPENDING | RECEIVING | ROW_NOUNS) or wording.with_role("counted"):
        return True
    return wording.says(cues.WHO) or wording.says(cues.TABLE)


def _is_named_in_the_plural(candidate: Candidate) -> bool:
    return any(word.is_plural for word in candidate.match.naming)


def _is_a_total(plan: Plan) -> bool:
    return plan.operation == "sum" and not (plan.group or plan.calendar)


def _is_a_look_up(candidate: Candidate, plan: Plan, rows: int) -> bool:
    """One row is quoted, unless a total was asked for in so many words."""
    table, wording = candidate.table, candidate.wording
    if table.is_incidental and (rows < 2 or (_is_a_total(plan) and not candidate.match.columns)):
        return True
    if rows != 1:
        return False
    if plan.operation in ("count", "distinct"):
        return not table.has_money
    return _is_a_total(plan) and not (wording.is_firm or wording.mentions(SPENDING))


def _asks_for_rows(candidate: Candidate) -> bool:
    wording = candidate.wording
    names_rows = wording.mentions(SPENDING | ROW_NOUNS) or _is_named_in_the_plural(candidate)
    return names_rows or wording.says(cues.IN_ALL)


def _could_be_stated(candidate: Candidate, plan: Plan, rows: int) -> bool:
    """Whether a text may hold the very figure, as with « le montant total du loyer »."""
    wording, match = candidate.wording, candidate.match
    if _asks_for_rows(candidate) or plan.bounds or plan.group or plan.calendar:
        return False
    if plan.operation in ("first", "last"):
        return candidate.table.has_money and not (wording.says(cues.WHEN) or match.is_named)
    if wording.days or (rows and plan.operation not in ("sum", "count")):
        return False
    if rows and not plan.filters:
        # « Combien a-t-on payé l'appartement ? » is not about « Travaux appartement ».
        return _is_a_total(plan) and not (wording.is_firm or named_measures(wording, match))
    if rows and (wording.says(cues.PAST) or (plan.operation == "count" and len(plan.filters) > 1)):
        return False
    is_plural = any(word.is_plural and not word.is_optional for word in wording.words)
    return not wording.is_firm or (wording.says(cues.OF_THE) and not is_plural)
