"""Fit a turn into a window, keeping the start of the prompt as it was."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from renvoi._text.spelling import shorten

from .backend import Message
from .errors import ChatError
from .prompt import PromptInput, dialogue, entry, request, without_controls

Count = Callable[[str], Awaitable[int]]

# Past this, a thread that has left the cache takes too long to read, or costs too much.
_MAX_WINDOW = 32_768
# What a template adds to each message, and may add to the whole.
_MESSAGE_MARKS, _PREAMBLE = 8, 100
_MAX_FOR_TURN, _MAX_FOR_REPLY = 2000, 600
# A model that must reason first may use this much of what is free.
_MAX_REPLY_LENGTH = 4096
_MIN_ENTRY_LENGTH = 200
_KEPT_BY_A_TRIM = 1 / 4


class Prompt(NamedTuple):
    """The messages to send. Their `size`, and the `room` left for the reply, are in tokens.

    `options` are fields of the request that only this prompt needs.
    """

    messages: list[Message]
    size: int
    room: int
    options: Mapping[str, object] = {}


async def fit(
    prompt_input: PromptInput,
    window: int,
    count: Count,
    *,
    late_system_message: bool,
    reasons: bool = False,
) -> Prompt:
    """The prompt of a turn. More room is kept for the reply of a model that `reasons`."""
    window = min(window, _MAX_WINDOW)
    fixed = await count(prompt_input.system) + _PREAMBLE + 3 * _MESSAGE_MARKS
    for_reply = min(window // 6, _MAX_FOR_REPLY)
    for_turn = min(window // 2, _MAX_FOR_TURN)
    if reasons:
        for_reply = min(window // 3, _MAX_REPLY_LENGTH)
    free = window - fixed - for_reply

    history = dialogue(prompt_input.history)
    sizes = [await count(q) + await count(a) + 2 * _MESSAGE_MARKS for q, a in history]
    start = first_kept(sizes, max(free - for_turn, 0))
    reminder = ""
    if late_system_message:
        reminder = without_controls(prompt_input.reminder)
        prompt_input = replace(prompt_input, reminder="")
    reminder_size = await count(reminder) if reminder else 0
    room = max(for_turn, free - sum(sizes[start:]))
    # Only a very long question takes the history's share.
    if not (last := await _last_turn(prompt_input, room - reminder_size, count)):
        start, last = len(sizes), await _last_turn(prompt_input, free - reminder_size, count)
    if not last:
        raise ChatError("model_overflow")

    messages = [Message(role="system", content=prompt_input.system)]
    for question, answer in history[start:]:
        messages.append(Message(role="user", content=question))
        messages.append(Message(role="assistant", content=answer))
    messages.append(Message(role="user", content=last))
    if reminder:
        messages.append(Message(role="system", content=reminder))
    size = fixed + sum(sizes[start:]) + await count(last) + reminder_size
    return Prompt(messages, size, min(window - size, _MAX_REPLY_LENGTH))


def first_kept(sizes: Sequence[int], budget: int) -> int:
    """Return the index of the oldest turn that the prompt keeps.

    It replays the thread, dropping most of it each time it outgrows the budget. So the point
    depends on the history alone, and stays where it is for many turns.
    """
    start = total = 0
    for end, size in enumerate(sizes):
        total += size
        if total > budget:
            while total > budget or (start < end and total > budget * _KEPT_BY_A_TRIM):
                total -= sizes[start]
                start += 1
    return start


async def _last_turn(prompt_input: PromptInput, room: int, count: Count) -> str | None:
    """Return the last user message, with as many sources as fit, or the start of the first."""
    entries, today = [entry(source) for source in prompt_input.sources], date.today()
    while await count(text := request(prompt_input, entries, today)) > room:
        if len(entries) > 1:
            entries.pop()
        elif len(entries[0]) > _MIN_ENTRY_LENGTH:
            entries[0] = shorten(entries[0], len(entries[0]) * 3 // 4)
        else:
            return None
    return text
