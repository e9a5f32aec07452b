"""Answer a question by computing on tables, if that is what it wants."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from renvoi._text.language import Lang

from . import cues
from .catalogue import Catalogue
from .choice import Choice, choose
from .followups import amend, is_fragment
from .plan import CannotComputeError
from .proposal import Propose, proposed_plan
from .run import Result, run
from .table import Table
from .wording import Wording, read_wording

# A follow-up leans on a question at most this far back.
_MAX_CHAIN = 12
_MAX_ATTEMPTS = 3


@dataclass(frozen=True)
class Outcome:
    """A result or a refusal. `rivals` are other tables that would have done.

    For a follow-up, `leans_on` has the earlier questions that it changes. `readings` has each word
    that the table lacks, with the value that a language model took it for.
    """

    result: Result | CannotComputeError
    rivals: tuple[Table, ...] = ()
    leans_on: tuple[str, ...] = ()
    readings: tuple[tuple[str, str], ...] = ()

    @property
    def tables(self) -> list[Table]:
        """The tables that it speaks of."""
        if isinstance(self.result, Result):
            return [self.result.plan.table, *self.rivals]
        return self.result.tables


def compute(
    question: str,
    earlier: Sequence[str],
    lang: Lang,
    catalogue: Catalogue,
    today: date,
    propose: Propose | None = None,
) -> Outcome | None:
    """The outcome of a question, given the `earlier` ones. None leaves it to be answered by quotes.

    No table is loaded unless the words of the question, or of the one that it follows, ask for one.
    """
    wording = read_wording(question, lang, today)
    chain = _chain(earlier, lang, today) if is_fragment(wording) else []
    if not (chain or wording.wants_a_computation):
        return None
    for _ in range(_MAX_ATTEMPTS):
        outcome = _follow(chain, wording, catalogue, today) if chain else None
        if outcome is None and wording.wants_a_computation:
            outcome = _answer(wording, catalogue, today)
            if outcome and propose:
                outcome = _with_proposal(outcome, question, wording, propose, today)
        if outcome is None:
            return None
        # Any file may have gained the word or the rows that were lacking.
        tables = outcome.tables if isinstance(outcome.result, Result) else catalogue.tables([])
        documents = {
            document for table in [*tables, *outcome.tables] for document in table.documents
        }
        refusal = Outcome(CannotComputeError("missing_file", outcome.tables[:1]))
        if not catalogue.refresh(sorted(documents)):
            return refusal if catalogue.lacks(_documents_needed(outcome)) else outcome
    return refusal


def _documents_needed(outcome: Outcome) -> frozenset[str]:
    """All the files of a ledger. Of papers, those that were used."""
    result, table = outcome.result, outcome.tables[0]
    if not (isinstance(result, Result) and table.paper_kind):
        return table.documents
    if result.plan.bounds or result.count > len(result.rows):
        return table.documents
    return frozenset(table.origins[row].passage.document for row in result.rows)


def _answer(wording: Wording, catalogue: Catalogue, today: date) -> Outcome | None:
    try:
        choice = choose(wording, catalogue, today)
        return Outcome(run(choice.plan), choice.rivals) if choice else None
    except CannotComputeError as refusal:
        return Outcome(refusal)


def _with_proposal(
    outcome: Outcome, question: str, wording: Wording, propose: Propose, today: date
) -> Outcome:
    """A refusal for unknown words gives way to a model's plan, if that one is valid and runs."""
    if isinstance(outcome.result, Result) or outcome.result.code != "unknown_words":
        return outcome
    with suppress(CannotComputeError):
        if proposal := proposed_plan(question, wording, outcome.tables[0], propose, today):
            return Outcome(run(proposal.plan), readings=tuple(proposal.readings.items()))
    return outcome


def _chain(earlier: Sequence[str], lang: Lang, today: date) -> list[tuple[str, Wording]]:
    """The last question that wanted a computation, and the fragments that have followed it."""
    chain: list[tuple[str, Wording]] = []
    for question in reversed(earlier[-_MAX_CHAIN:]):
        wording = read_wording(question, lang, today)
        chain.insert(0, (question, wording))
        if not is_fragment(wording):
            break
    return chain if any(wording.wants_a_computation for _, wording in chain) else []


def _follow(
    chain: list[tuple[str, Wording]], fragment: Wording, catalogue: Catalogue, today: date
) -> Outcome | None:
    """Plan the earlier questions again, as nothing but their words is kept; then the fragment."""
    choice: Choice | None = None
    questions: tuple[str, ...] = ()
    for question, wording in chain:
        try:
            if amended := choice and _amended(choice, wording, catalogue, today):
                choice, questions = amended, (*questions, question)
            else:
                choice = choose(wording, catalogue, today) if wording.wants_a_computation else None
                questions = (question,)
        except CannotComputeError:
            continue
    if choice is None:
        return None
    try:
        amended = _amended(choice, fragment, catalogue, today)
        return Outcome(run(amended.plan), leans_on=questions) if amended else None
    except CannotComputeError as refusal:
        return Outcome(refusal, leans_on=questions)


def _amended(choice: Choice, fragment: Wording, catalogue: Catalogue, today: date) -> Choice | None:
    """A fragment with a word that the table lacks may be a new question, which a text answers."""
    try:
        return amend(choice, fragment, today)
    except CannotComputeError as refusal:
        is_new = fragment.wants_a_computation or fragment.says(cues.NEW_QUESTION)
        if refusal.code == "unknown_words" and (is_new or catalogue.texts_mention(refusal.details)):
            return None
        raise
