"""What a turn asks of a chat model."""

from renvoi._core.drafts import drop_failed_sentences
from renvoi._core.types import FollowUp, Source
from renvoi._follow.conversation import Conversation
from renvoi._follow.detect.intent import Intent
from renvoi._llm.prompt import PromptInput, Task
from renvoi._text.markers import strip_markers

_TASKS: dict[Intent, Task] = {
    "overview": "overview",
    "shorter": "rework",
    "rewrite": "rework",
    "more": "more",
}


def build_prompt_input(
    conversation: Conversation, intent: Intent, followup: FollowUp | None, sources: list[Source]
) -> PromptInput:
    """Return what the model is asked, with the sources and the thread."""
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
    query = followup.query if followup else ""
    return PromptInput(task, question, lang, sources, reminder, last, conversation.whole, query)
