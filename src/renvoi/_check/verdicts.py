"""From what was measured to a verdict, its reason and the lines that show it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from renvoi._core import reasons
from renvoi._core.types import Verdict
from renvoi._text.language import ANY_FUNCTION_WORD, Bilingual, Lang
from renvoi._text.sentences import leans_back, pieces
from renvoi._text.spelling import WORD, fold, shorten

from . import blend
from .binding import Binding, bind
from .claims import Claim
from .evidence import EvidenceIndex
from .facts import Fact, conflicting_fact, facts, is_stated
from .features import ClaimFeatures, Clause, Judge, examine, examine_clauses
from .inventions import invention
from .lines import SourceSentence, roots
from .ownership import other_owner
from .revisions import find_change

# The model reads a claim and its evidence at once, and must not run out of room for the claim.
_MAX_CLAIM_LENGTH = 600
_MAX_QUOTED_LENGTH = 90
_WORST_FIRST: tuple[Verdict, ...] = ("contradicted", "unsupported", "partial", "supported")

# These are the model's probabilities.
_LIKELY, _VERY_LIKELY, _VERY_UNLIKELY = 0.5, 0.9, 0.05
# These are shares of the claim's words.
_A_TRACE, _ON_TOPIC, _MOSTLY_THERE, _NEARLY_ALL = 0.34, 0.5, 0.6, 0.8
# How well another value must fit a claim, for the reason to name it.
_FITTING_RIVAL = 0.3


@dataclass(frozen=True)
class Assessment:
    """A verdict, its reason and its evidence. It is `doubtful` if it only just passes.

    It `is_final` if no other source may overrule it.
    """

    verdict: Verdict
    reason: str
    lines: list[SourceSentence]
    doubtful: bool = False
    is_final: bool = False

    @property
    def sources(self) -> list[int]:
        """The numbers of the sources of its evidence, the most relevant first."""
        return list(dict.fromkeys(line.source for line in self.lines))


class Assessor:
    """Turns the features of a claim into a verdict, worded in the answer's language."""

    def __init__(self, index: EvidenceIndex, judge: Judge, lang: Lang) -> None:
        self._index = index
        self._judge = judge
        self._lang = lang

    def assess(self, claim: Claim, numbers: Collection[int]) -> Assessment:
        """What these sources, taken together, say of a claim."""
        spans = pieces(claim.text, 0, len(claim.text), _MAX_CLAIM_LENGTH)
        parts = [self._assess(replace(claim, text=claim.text[a:b]), numbers) for a, b in spans]
        worst = min(parts, key=lambda part: _WORST_FIRST.index(part.verdict))
        lines = [line for part in parts if part.verdict == worst.verdict for line in part.lines]
        return replace(worst, lines=lines, doubtful=any(part.doubtful for part in parts))

    def _assess(self, claim: Claim, numbers: Collection[int]) -> Assessment:
        evidence = self._index.evidence(claim, numbers)
        if not evidence.core:
            return self._say("unsupported", reasons.NOT_SAID, [])
        is_copy = evidence.core[0].text.rstrip(".") == claim.text.rstrip(".")
        if is_copy and not (claim.denies or leans_back(claim.text)):
            bindings = bind(claim, evidence, self._index) if evidence.in_paper else []
            quoted = self._say("supported", reasons.EXACT_QUOTE, evidence.core[:1])
            return self._superseded(claim, bindings) or quoted
        found = examine(claim, evidence, self._index, self._judge)
        model = blend.PAPERS if evidence.in_paper else blend.PROSE
        score = model.score(found.signals)
        if not can_pass(found) or score < model.pass_mark:
            return (
                self._superseded(claim, found.bindings)
                or self._contradiction(claim, found)
                or self._shortfall(claim, found, numbers)
            )
        if vetoed := self.veto(claim, found, numbers):
            return vetoed
        # When only the wide evidence convinced the model, the reader needs all of it too.
        enough = found.narrow.entails >= min(_LIKELY, found.wide.entails)
        lines = self._index.worth_showing(claim, evidence.core) if enough else evidence.wide
        several = len({line.source for line in lines}) > 1
        reason = reasons.SAID_TOGETHER if several else reasons.SAID
        return Assessment("supported", reason(self._lang), lines, score < model.sure_mark)

    def veto(
        self, claim: Claim, found: ClaimFeatures, numbers: Collection[int]
    ) -> Assessment | None:
        """Return why a claim fails whatever its blend, if it does."""
        core = found.evidence.core
        if superseded := self._superseded(claim, found.bindings):
            return superseded
        if claim.is_reply:
            return None
        if owner := other_owner(claim.text, core[0].text):
            details = {"ours": owner.ours, "theirs": owner.theirs}
            return self._say("contradicted", reasons.OTHER_PARTY, core[:1], **details)
        is_invoice = self._index.cards[core[0].source].kind == "invoice"
        if is_invoice and (name := self._index.parties(core[0].source).issuer_as_payer(claim.text)):
            return self._say("contradicted", reasons.ISSUER_IS_PAID, core[:1], name=name)
        if claim.subject and self._is_about_another(claim, core):
            return self._say("unsupported", reasons.OTHER_SUBJECT, core, name=claim.subject)
        if invented := invention(claim, found, partial(self._index.holds, numbers=numbers)):
            return self._say("partial", reasons.MISSING_WORDS, core, words=invented)
        parts = examine_clauses(claim, found.passage, numbers, self._index, self._judge)
        if any(self._is_added(part, claim, found, numbers) for part in parts):
            return self._shortfall(claim, found, numbers)
        return None

    def _superseded(self, claim: Claim, bindings: list[Binding]) -> Assessment | None:
        change = None if claim.denies else find_change(claim, bindings, self._index, self._judge)
        if change is None:
            return None
        line = change.slot.line
        reason = reasons.SUPERSEDED(
            self._lang,
            ours=_in_a_sentence(change.fact),
            theirs=_in_a_sentence(change.slot.fact),
            document=shorten(self._index.title(line.source), _MAX_QUOTED_LENGTH)
            or f"[{line.source}]",
        )
        return Assessment("contradicted", reason, [line], is_final=True)

    def _contradiction(self, claim: Claim, found: ClaimFeatures) -> Assessment | None:
        signals, core = found.signals, found.evidence.core
        has_its_words = found.evidence.in_paper and signals.words >= _NEARLY_ALL
        close = has_its_words or (signals.words >= _ON_TOPIC and signals.relevance > 0)
        is_denied = found.narrow.contradicts > _LIKELY
        is_excluded = signals.excluded and close and found.evidence.in_paper
        if claim.is_reply:
            reason = reasons.SAYS_YES if claim.denies else reasons.SAYS_NO
            is_wrong = close and (found.denied > _VERY_LIKELY or is_excluded)
            return self._say("contradicted", reason, core[:1]) if is_wrong else None
        rivals = _better_bound(found)
        if is_denied or close:
            rivals += [r for r in _rivals(claim, found) if is_denied or r[0].kind != "name"]
        for ours, line, theirs in rivals[:1]:
            details = {"ours": _in_a_sentence(ours), "theirs": _in_a_sentence(theirs)}
            return self._say("contradicted", reasons.OTHER_FACT, [line], **details)
        if found.mismatch and close and (found.evidence.in_paper or is_denied):
            details = {"ours": found.mismatch.ours, "theirs": found.mismatch.theirs}
            return self._say("contradicted", reasons.OTHER_PARTY, core[:1], **details)
        if is_excluded and found.narrow.contradicts > found.narrow.neutral:
            return self._say("contradicted", reasons.EXCLUDED, core[:1])
        if found.denied > _VERY_LIKELY and close:
            return self._say("contradicted", reasons.DENIED, core)
        return None

    def _is_about_another(self, claim: Claim, lines: list[SourceSentence]) -> bool:
        """Whether a pronoun's subject is known to other sources, and not to those of the lines."""
        used = {line.source for line in lines}
        name = roots(claim.subject, claim.lang)
        here = any(self._index.holds(root, used) for root in name)
        return not here and any(self._index.holds(root, self._index.sources) for root in name)

    def _is_added(
        self, part: Clause, claim: Claim, found: ClaimFeatures, numbers: Collection[int]
    ) -> bool:
        """Whether neither the model nor the words find a trace of one clause."""
        own = roots(part.text, claim.lang)
        held = sum(self._index.holds(root, numbers) for root in own)
        foreign = found.lang == claim.lang and held <= _A_TRACE * len(own)
        return part.entailed < _VERY_UNLIKELY and foreign

    def _shortfall(
        self, claim: Claim, found: ClaimFeatures, numbers: Collection[int]
    ) -> Assessment:
        if claim.is_reply:
            return self._say("unsupported", reasons.NOT_SAID, found.evidence.core[:1])
        parts = examine_clauses(claim, found.passage, numbers, self._index, self._judge)
        lines = self._index.worth_showing(claim, found.evidence.core)
        right = [part for part in parts if part.entailed > _VERY_LIKELY]
        wrong = [part for part in parts if part.entailed < _LIKELY]
        if right and wrong:
            shown = [line for part in right for line in part.lines]
            quoted = shorten(wrong[0].text.rstrip("."), _MAX_QUOTED_LENGTH)
            return self._say("partial", reasons.MISSING_WORDS, shown, words=quoted)
        close = found.signals.relevance > 0 and found.signals.words >= _MOSTLY_THERE
        verdict: Verdict = "partial" if close else "unsupported"
        if found.signals.relevance <= 0 and found.signals.words < _ON_TOPIC:
            return self._say("unsupported", reasons.NOT_SAID, lines[:1])
        if found.missing:
            names = ", ".join(fact.text for fact in found.missing[:3])
            return self._say(verdict, reasons.MISSING_FACT, lines, facts=names)
        if absent := _longest_absent(claim, found) or _with_its_object(found.overstated, claim):
            return self._say(verdict, reasons.MISSING_WORDS, lines, words=absent)
        return self._say("unsupported", reasons.NOT_SAID, lines)

    def _say(
        self, verdict: Verdict, reason: Bilingual, lines: list[SourceSentence], **details: str
    ) -> Assessment:
        return Assessment(verdict, reason(self._lang, **details), lines)


def can_pass(found: ClaimFeatures) -> bool:
    """Whether a claim may be supported at all.

    No blend makes up for a figure that is not there, or for a model that reads the opposite
    in prose. On papers, the model is too often sure and wrong for that.
    """
    is_denied = found.denied >= _VERY_LIKELY and not found.evidence.in_paper
    return not is_denied and not found.signals.missing_figures


def _better_bound(found: ClaimFeatures) -> list[tuple[Fact, SourceSentence, Fact]]:
    """The values of a paper that fit the claim better than its own, with their lines."""
    return [
        (binding.fact, rival.slot.line, rival.slot.fact)
        for binding in found.bindings
        if (rival := binding.rival)
        and (binding.own or binding.fact in found.missing)
        and binding.doubt > 0
        and rival.fit > _FITTING_RIVAL
    ]


def _with_its_object(word: str | None, claim: Claim) -> str | None:
    """« Doit » alone tells nothing: the reason quotes what it is that must be done."""
    if word is None:
        return None
    start = next(found.start() for found in WORD.finditer(claim.text) if found[0] == word)
    return shorten(claim.text[start:].rstrip(" ."), _MAX_QUOTED_LENGTH)


def _rivals(claim: Claim, found: ClaimFeatures) -> list[tuple[Fact, SourceSentence, Fact]]:
    """What the evidence has in the place of the claim's facts, with the line that has it."""
    return [
        (ours, line, theirs)
        for ours in facts(claim.text, claim.lang)
        if not any(is_stated(ours, line.text, found.lang) for line in found.evidence.core)
        for line in found.evidence.core
        if (theirs := conflicting_fact(ours, claim.text, line.text, found.lang))
    ]


def _in_a_sentence(fact: Fact) -> str:
    is_word = fact.kind == "number" and fact.text.split()[0].istitle()
    return fact.text[0].lower() + fact.text[1:] if is_word else fact.text


def _longest_absent(claim: Claim, found: ClaimFeatures) -> str | None:
    """The longest stretch of the claim none of whose telling words is in the passage."""
    there = set(roots(found.passage, found.lang))
    content_words = [
        word for word in WORD.finditer(claim.text) if fold(word[0]) not in ANY_FUNCTION_WORD
    ]
    runs = groupby(content_words, key=lambda word: there.isdisjoint(roots(word[0], claim.lang)))
    run = max((list(run) for absent, run in runs if absent), key=len, default=[])
    if len(run) < 2 or found.lang != claim.lang:
        return None
    return shorten(claim.text[run[0].start() : run[-1].end()], _MAX_QUOTED_LENGTH)
