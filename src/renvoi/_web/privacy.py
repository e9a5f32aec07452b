"""What may be sent to a provider: words that the user typed, or that the web itself supplied."""

from collections.abc import Iterable, Iterator

from .._conversation import Conversation
from .._text.spelling import words, wordset
from .._types import Answer

# What the rewriting of a follow-up adds by itself.
_JOINTS = wordset("le la les l d de du des a au aux que qu si the in s")


def public_words(conversation: Conversation, has_library: bool) -> set[str]:
    texts = [conversation.question, conversation.subject or ""]
    texts += [exchange.question for exchange in conversation.past]
    if not (conversation.answers or has_library):
        texts += [exchange.answer for exchange in conversation.past]
    return {*_JOINTS, *words(" ".join(texts)), *_from_the_web(conversation.answers)}


def _from_the_web(answers: Iterable[Answer]) -> Iterator[str]:
    after_documents = False
    for answer in answers:
        if any(source.kind != "web" for source in answer.sources):
            after_documents = True
        elif answer.sources:
            said = set(words(answer.text))
            if after_documents:
                # A model may repeat, in an answer from the web, what it read in an earlier turn.
                said &= set(words(" ".join(source.text for source in answer.sources)))
            yield from said
            yield from words(" ".join(source.title for source in answer.sources))
            # This has been sent already, and holds any subject that the user gave by hand.
            yield from words(answer.followup.query if answer.followup else "")
