"""Find the few sentences of some sources that bear on a claim."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from .claims import Claim
from .facts import facts, is_stated
from .lines import SourceSentence, roots
from .sources import PREFIX_LENGTH, SourceIndex

_CORE_LINES = 3
_CORE_CHARACTERS = 800
_WIDE_CHARACTERS = 850
# The lines of a paper are short and stand alone, so more of them only bring other values.
_WIDE_PAPER_CHARACTERS = 380
_CANDIDATES = 40
_RERANKED, _RERANKED_IF_WEAK = 3, 14
# Of the claim's weight: what one more sentence must add, what another source costs, and what one
# point of the reranker is worth.
_WORTH_A_LINE, _WORTH_A_PAPER_LINE = 0.08, 0.2
_OTHER_SOURCE_COST = 0.06
_RELEVANCE_WEIGHT = 0.06
_CONTEXT_SHARE = 0.3
_WEAK_MATCH, _STRONG_MATCH, _NEAR_COPY = 0.4, 0.55, 0.9
_RELEVANT = -1.0


@dataclass(frozen=True)
class Evidence:
    """The source sentences that bear on a claim.

    `core` holds the lines that match a claim, best first; `wide` adds their surroundings.
    `ranked` has all those that were considered. `in_paper` says that the best is a paper's.
    """

    core: list[SourceSentence]
    wide: list[SourceSentence]
    ranked: list[SourceSentence]
    in_paper: bool


class EvidenceIndex(SourceIndex):
    """An index of sources that finds the evidence for a claim."""

    def evidence(self, claim: Claim, numbers: Collection[int]) -> Evidence:
        """Return the sentences of these sources that best cover a claim."""
        text, lang, context = claim.text, claim.lang, claim.context
        weights = {root: _CONTEXT_SHARE * self._rarity(root) for root in roots(context, lang)}
        weights |= {root: self._rarity(root) for root in roots(text, lang)}
        ranked = self._candidates(weights, numbers)
        held = {line: set(line.roots & weights.keys()) for line in ranked}
        # « douze » and "12" share no word.
        for fact in (stated := facts(text, lang)):
            weights[fact.text] = self._rarity("") * (0.5 if fact.kind == "name" else 1.5)
            for line in ranked:
                if is_stated(fact, line.text, line.lang):
                    held[line].add(fact.text)
        total = sum(weights.values()) or 1.0
        shares = {root: weight / total for root, weight in weights.items()}
        ranked.sort(key=lambda line: -self._gain(line, held[line], shares))
        figures = {fact.text for fact in stated if fact.kind != "name"}
        if ranked and ranked[0].source in self._papers:
            return self._paper_evidence(claim, ranked, held, shares, figures)
        core = self._cover(ranked, held, shares, figures, _WORTH_A_LINE)
        matched = sum(shares[root] for root in set().union(*(held[line] for line in core)))
        too_long = sum(len(line.text) for line in ranked) > _WIDE_CHARACTERS
        if matched < _WEAK_MATCH and too_long:
            scored = self.scorer.score(text, [line.text for line in ranked])
            scores = dict(zip(ranked, scored, strict=True))
            ranked.sort(key=lambda line: -scores[line])
            core = list(dict.fromkeys([ranked[0], *filter(held.get, core[:1])]))
        return Evidence(core, self._widened(core, ranked, _WIDE_CHARACTERS), ranked, False)

    def worth_showing(self, claim: Claim, core: list[SourceSentence]) -> list[SourceSentence]:
        """The lines, without those that only bring one more word of the claim from afar."""
        shown = core[:1]
        for line in core[1:]:
            new = line.roots.intersection(roots(claim.text, claim.lang))
            new = new.difference(*(other.roots for other in shown))
            near = any(x.source != line.source or abs(x.index - line.index) == 1 for x in shown)
            lang = self.sources[line.source].lang
            states = (
                is_stated(fact, line.text, lang) and not is_stated(fact, core[0].text, lang)
                for fact in facts(claim.text, claim.lang)
            )
            if len(new) != 1 or near or any(states):
                shown.append(line)
        return shown

    def _candidates(
        self, weights: dict[str, float], numbers: Collection[int]
    ) -> list[SourceSentence]:
        scores: Counter[SourceSentence] = Counter()
        for root, weight in weights.items():
            lines = self._holding.get(root, []) + self._starting.get(root, [])
            scores.update({line: weight for line in lines if line.source in numbers})
        found = sorted(scores, key=lambda line: (-scores[line], line))[:_CANDIDATES]
        openings = (line for number in numbers for line in self._lines[number][:_CANDIDATES])
        return list(dict.fromkeys([*found, *sorted(openings, key=lambda x: x.index)]))[:_CANDIDATES]

    def _gain(self, line: SourceSentence, held: set[str], wanted: dict[str, float]) -> float:
        """The share of the claim that a line holds, with half of what it inherits."""
        before = self._before(line)
        inherited = self._titles[line.source] | (before.roots if before else frozenset())
        if line.source in self._papers:
            inherited = frozenset(self.roots_above(line))
        own = sum(wanted.get(root, 0) for root in held)
        if not own:
            return 0.0
        return own + sum(wanted[root] for root in (inherited & wanted.keys()) - held) / 2

    def _paper_evidence(
        self,
        claim: Claim,
        ranked: list[SourceSentence],
        held: dict[SourceSentence, set[str]],
        shares: dict[str, float],
        figures: set[str],
    ) -> Evidence:
        """One line if it can be. A party's name tells which paper is meant, and not which line."""
        names = [fact for fact in facts(claim.text, claim.lang) if fact.kind == "name"]
        background: dict[int, set[str]] = {}
        for number in {line.source for line in ranked}:
            introduced = [name.text for name in names if self.introduces(name, number)]
            background[number] = {*introduced, *roots(" ".join(introduced), claim.lang)}
        gains = {}
        for line in ranked:
            # « Pneus » and « pneumatiques » have different roots.
            starts = {root[:PREFIX_LENGTH] for root in line.roots if root.isalpha()}
            own = held[line] | {root for root in shares if root in starts}
            inherited = sum(shares.get(root, 0) for root in background[line.source])
            wanted = {r: n for r, n in shares.items() if r not in background[line.source]}
            named = sum(shares[root] for root in own & background[line.source])
            gains[line] = self._gain(line, own, wanted) + inherited + _CONTEXT_SHARE * named
        ranked = self._reranked(claim, gains)
        source = ranked[0].source
        wanted = {root: n for root, n in shares.items() if root not in background[source]}
        document = self.same_document(source)
        near = [line for line in ranked if line.source in document or held[line] & figures]
        core = near[:1]
        if not claim.is_reply:
            core = self._cover(near, held, wanted, figures, _WORTH_A_PAPER_LINE)
        return Evidence(core, self._widened(core, near, _WIDE_PAPER_CHARACTERS), ranked, True)

    def _reranked(self, claim: Claim, gains: dict[SourceSentence, float]) -> list[SourceSentence]:
        """The lines by their gain, with the reranker's say on the first. A title states little."""
        ranked = sorted(gains, key=lambda line: -gains[line])
        stating = [line for line in ranked if line.kind != "heading" or gains[line] > _NEAR_COPY]
        scores: dict[SourceSentence, float] = {}
        for batch in (stating[:_RERANKED], stating[_RERANKED:_RERANKED_IF_WEAK]):
            texts = [f"{line.heading}. {line.text}".lstrip(". ") for line in batch]
            scores.update(zip(batch, self.scorer.score(claim.text, texts), strict=True))
            if any(
                score > _RELEVANT or gains[line] > _STRONG_MATCH for line, score in scores.items()
            ):
                break
        best = sorted(scores, key=lambda line: -gains[line] - _RELEVANCE_WEIGHT * scores[line])
        return list(dict.fromkeys([*best, *ranked]))

    def _cover(
        self,
        ranked: list[SourceSentence],
        held: dict[SourceSentence, set[str]],
        shares: dict[str, float],
        figures: set[str],
        worth_a_line: float,
    ) -> list[SourceSentence]:
        """The best line, then those that add most. There is always room for a missing figure."""
        core, wanted = ranked[:1], shares
        while core and len(core) < _CORE_LINES:
            done = held[core[-1]] | self._titles[core[-1].source]
            if core[-1].source in self._papers:
                done |= self.roots_above(core[-1])
            wanted = {root: share for root, share in wanted.items() if root not in done}
            used = {line.source for line in core}
            room = _CORE_CHARACTERS - sum(len(line.text) for line in core)
            gains = {
                line: sum(wanted.get(root, 0) for root in held[line])
                - (0 if line.source in used else _OTHER_SOURCE_COST)
                for line in ranked
                if len(line.text) <= room or held[line] & figures & wanted.keys()
            }
            best = max(gains, key=gains.__getitem__, default=None)
            if best is None or gains[best] < worth_a_line:
                break
            core.append(best)
        return core

    def _widened(
        self, core: list[SourceSentence], ranked: list[SourceSentence], room: int
    ) -> list[SourceSentence]:
        around = [
            lines[index]
            for line in core
            for lines in [self._lines[line.source]]
            for index in (line.index - 1, line.index + 1)
            if 0 <= index < len(lines)
        ]
        used = {line.source for line in core}
        others = [line for line in ranked if line not in core and line.source in used]
        wide, size = list(core), sum(len(line.text) for line in core)
        for line in dict.fromkeys([*around[:1], *others[:1], *around, *others]):
            if line not in wide and size + len(line.text) <= room:
                wide.append(line)
                size += len(line.text)
        return wide
