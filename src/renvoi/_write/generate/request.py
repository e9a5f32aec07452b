"""What a turn asks of a chat model."""

from dataclasses import replace

from renvoi._core.drafts import drop_failed_sentences
from renvoi._core.types import Source
from renvoi._follow.detect.intent import Intent
from renvoi._follow.step import InterpretedRequest
from renvoi._llm.prompt import PromptInput, Task
from renvoi._text.markers import strip_markers
from renvoi._text.spelling import fold
from renvoi._write.select import Selection

_TASKS: dict[Intent, Task] = {
    "overview": "overview",
    "shorter": "rework",
    "rewrite": "rework",
    "more": "more",
}


def build_prompt_input(
    request: InterpretedRequest, selection: Selection, *, in_brief: bool
) -> PromptInput:
    """Return what the model is asked. `in_brief`, sources are cut to the lines that matter."""
    conversation, intent, followup = request.conversation, request.intent, selection.followup
    task, last = _TASKS.get(intent, "answer"), ""
    if task == "rework" and (answer := conversation.last_answer):
        last = drop_failed_sentences(answer).text
    elif task == "rework":
        # The numbers in a client's history are not those of this turn's sources.
        last = strip_markers(conversation.past[-1].sound) if conversation.past else ""
    task = "answer" if task == "rework" and not last else task
    reminder = followup.reminder if followup and task in ("answer", "more") else ""
    question, lang = conversation.question, conversation.lang
    if intent == "correction" and followup:
        # The reminder would quote the answer that was rejected.
        question, reminder = followup.query, ""
    sources, brief = _sources(selection, in_brief=in_brief), selection.brief
    # In prose the subject is enough, and the model would answer the earlier question again.
    is_inherited = reminder and brief and brief.is_of_papers
    return PromptInput(
        task,
        question,
        lang,
        sources,
        reminder,
        last,
        conversation.whole,
        query=followup.query if followup else "",
        subject=followup.subject if followup else "",
        is_in_doubt=selection.is_in_doubt,
        wants_a_fact=bool(in_brief and brief and brief.wants_a_fact and task == "answer"),
        earlier_question=_earlier_question(request, selection) if is_inherited else "",
    )


def _sources(selection: Selection, *, in_brief: bool) -> list[Source]:
    """A value that is not in force is never the model's to write."""
    brief, sources = selection.brief, selection.sources
    if brief is None:
        return sources
    if in_brief:
        return [replace(sources[n - 1], text=text) for n, text in brief.excerpts.items()]
    return [source for source in sources if source.number not in brief.outdated]


def _earlier_question(request: InterpretedRequest, selection: Selection) -> str:
    """The last question as it would be asked alone, with the subject if that does not name it."""
    conversation, followup = request.conversation, selection.followup
    last = conversation.last_answer
    earlier = conversation.past[-1].question if conversation.past else ""
    if last and last.followup:
        earlier = last.followup.query
    known = fold(f"{earlier} {conversation.question}")
    if followup and fold(followup.subject) not in known:
        return f"{earlier} ({followup.subject})".strip()
    return earlier
