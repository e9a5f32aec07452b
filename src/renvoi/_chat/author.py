"""The write step with a model, from its brief to its notices. Quotes stand in if it fails."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from .._cancel import Cancellation, Emit, Steps, in_background
from .._check.checker import Checker
from .._check.claims import declines
from .._check.evidence import Shelf
from .._check.findings import Judge
from .._errors import explain
from .._events import NoticeEvent, StepEvent
from .._models.loader import Loader
from .._once import Told
from .._rank.scorers import Scorer, WordScorer
from .._text.language import Wording
from .._types import Notice
from .._write.compose import Draft
from .._write.manuscript import Manuscript
from .faults import ChatError
from .model import ChatModel
from .prompt import Brief
from .proofs import Proofs
from .writer import Writer

_HOSTED = Wording(
    "Ce modèle est hébergé : {host} reçoit vos questions, la conversation et les passages trouvés. "
    "Pour qu'ils restent chez vous, utilisez un modèle local, ou aucun.",
    "This model is hosted: {host} receives your questions, the thread and the passages found. To "
    "keep them with you, use a local model, or none.",
)
_HELD = Wording(
    "Mode strict : {n} phrase{s} retirée{s}, faute de confirmation par les sources. Sans ce mode, "
    "tout s'affiche, avec les raisons.",
    "Strict mode: {n} sentence{s} held back, which the sources do not confirm. Without it, all "
    "is shown, with the reasons.",
)
_QUOTES_INSTEAD = Wording(
    " Des citations exactes tiennent lieu de réponse.", " Exact quotes stand in for the answer."
)
_SAME_AGAIN = Wording(" La réponse précédente est reprise.", " The last answer is given again.")
_INCOMPLETE = Wording(" La réponse est incomplète.", " The answer is incomplete.")


class Written(NamedTuple):
    manuscript: Manuscript
    notices: list[Notice]
    declined: bool = False
    checking_s: float = 0.0


@dataclass(frozen=True)
class Author:
    model: ChatModel
    checker: Loader[Judge]
    reranker: Loader[Scorer]
    told: Told

    def write(
        self, brief: Brief, quotes: Callable[[], Draft], cancellation: Cancellation, *, strict: bool
    ) -> Steps[Written]:
        """Notices come last, but for the one on a hosted model, which comes before the call."""
        lang, notices = brief.lang, []
        if strict and (missing := self.checker.get(lang)[1]):
            # Nothing unchecked may pass for checked.
            yield from (manuscript := Manuscript()).append(quotes())
            return Written(manuscript, missing)

        new_proofs = partial(Proofs, partial(self._new_checker, brief), lang, strict=strict)
        writer = Writer(self.model, brief, new_proofs, drafts=not strict)

        async def work(emit: Emit) -> None:
            def on_hosted(host: str) -> None:
                if self.told.first_time(f"model {host}"):
                    notices.append(Notice("model_hosted", _HOSTED(lang, host=host)))
                    emit(NoticeEvent(notices[-1]))

            at_hand = self.checker.status().state == "ready"
            await writer.write(emit, on_hosted, checker_at_hand=at_hand)

        yield from in_background(work, cancellation)
        proofs, manuscript = writer.proofs, writer.proofs.manuscript
        sentences = manuscript.sentences
        fault = writer.fault or (None if sentences or proofs.held else ChatError("model_empty"))
        stands = any(sentence.verdict == "supported" for sentence in sentences)
        declined = not fault and all(one.verdict == "unchecked" for one in sentences)
        declined = declined and any(declines(one.text) for one in sentences)
        falls_back = not stands and not declined and bool(fault or proofs.held)
        if falls_back:
            if not sentences and manuscript.has_draft:
                manuscript = Manuscript()
                yield StepEvent("write")
            yield from manuscript.append(quotes())
        instead = _SAME_AGAIN if brief.task == "rework" else _QUOTES_INSTEAD
        ending = instead(lang) * falls_back
        if fault:
            notices.append(Notice(fault.code, explain(fault, lang) + (ending or _INCOMPLETE(lang))))
        if n := proofs.held:
            message = _HELD(lang, n=n, s="s" * (n > 1)) + ending * (not fault)
            notices.append(Notice("sentences_held", message))
        missing = self.checker.get(lang)[1] if sentences else []
        return Written(manuscript, [*notices, *missing, *proofs.notices], declined, proofs.seconds)

    def _new_checker(self, brief: Brief) -> Checker:
        judge, _ = self.checker.get(brief.lang)
        scorer, _ = self.reranker.get(brief.lang)
        return Checker(Shelf(brief.sources, scorer or WordScorer()), judge, brief.lang)
