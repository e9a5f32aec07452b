"""A reply that is only kept if all of it is supported, and answers.

That is asked of the built-in writer on a fact, and of any model where quotes are in doubt.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from renvoi._core.concurrency import Steps
from renvoi._core.drafts import Draft, own_words
from renvoi._core.errors import explain
from renvoi._core.events import Event, StepEvent
from renvoi._core.types import Notice, Sentence
from renvoi._llm.prompt import PromptInput
from renvoi._text.markers import strip_markers
from renvoi._write import messages
from renvoi._write.key_quotes import KeyQuote
from renvoi._write.quote.layout import lay_out_quotes
from renvoi._write.quote.snippets import Snippet
from renvoi._write.select import Selection
from renvoi._write.step import WriteTools, Written, send_draft

from .notices import BESIDE, NOT_CONFIRMED, QUOTES_INSTEAD
from .relevance import is_beside_in_turn, only_declines
from .reply_reader import ReplyReader


def withholding(
    reading: Steps[list[Notice]], *, drafts_too: bool
) -> Steps[tuple[list[Notice], list[Event]]]:
    """Pass on a reply's events but its verdicts, which are returned with its notices."""
    withheld: list[Event] = []
    with closing(reading):
        while True:
            try:
                event = next(reading)
            except StopIteration as end:
                return end.value, withheld
            if event.kind == "step":
                withheld = []
            if event.kind == "verdict" or (drafts_too and event.kind == "text"):
                withheld.append(event)
            else:
                yield event


def conclude_trial(
    reader: ReplyReader,
    withheld: list[Event],
    prompt_input: PromptInput,
    selection: Selection,
    quotes: Draft,
    tools: WriteTools,
) -> Steps[Written]:
    """Keep a reply only if it is supported and answers. Else give what no model would have."""
    lang, stream_checker = prompt_input.lang, reader.stream_checker
    builder = stream_checker.builder
    verdicts = {sentence.verdict for sentence in builder.sentences}
    is_sound = verdicts == {"supported"} and not (reader.fault or stream_checker.held)
    keys = selection.brief.key_quotes if selection.brief and tools.model.is_built_in else []
    left_out = [key.snippet for key in keys if not key.is_kept_by(strip_markers(builder.text))]
    if is_sound and _answers(builder.sentences, keys, left_out, prompt_input, selection, tools):
        yield from withheld
        if selection.is_in_doubt:
            # The reader must see what the sentence rests on.
            left_out = [key.snippet for key in keys]
        yield from builder.append(lay_out_quotes(left_out, lang))
        yield from builder.append(selection.afterword)
        return Written(builder.text, builder.sentences, stream_checker.notices, is_by_model=True)

    if builder.has_draft:
        yield StepEvent("write")
    declined = reader.has_no_answer or only_declines(builder.sentences)
    if (
        declined
        and not selection.is_in_doubt
        and not (selection.brief and selection.brief.are_sure)
    ):
        written = yield from send_draft(own_words(messages.NOT_STATED(lang), lang))
        return replace(written, declined=True)
    notices = []
    instead = "" if selection.is_in_doubt else QUOTES_INSTEAD(lang)
    if reader.fault:
        notices.append(Notice(reader.fault.code, explain(reader.fault, lang) + instead))
    elif instead and is_sound:
        notices.append(Notice("answer_beside_question", BESIDE(lang) + instead))
    elif instead:
        notices.append(Notice("answer_not_confirmed", NOT_CONFIRMED(lang) + instead))
    written = yield from send_draft(quotes)
    return replace(written, notices=notices)


def _answers(
    sentences: list[Sentence],
    keys: Sequence[KeyQuote],
    left_out: list[Snippet],
    prompt_input: PromptInput,
    selection: Selection,
    tools: WriteTools,
) -> bool:
    """A small model may word the answer that ranking found, but not choose another."""
    if keys and keys[0].snippet not in left_out:
        return True
    cited = {citation.source for sentence in sentences for citation in sentence.citations}
    if keys and (selection.is_in_doubt or keys[0].snippet.source not in cited):
        return False
    return not is_beside_in_turn(sentences, prompt_input, selection, tools)
