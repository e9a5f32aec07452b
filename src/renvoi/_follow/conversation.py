"""A question with its past, checked and put in one form whether it comes from a thread or not."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from renvoi._core.drafts import drop_failed_sentences
from renvoi._core.errors import UsageError, errors_in
from renvoi._core.settings import parse_language
from renvoi._core.types import SCOPES, Answer
from renvoi._question.thesaurus import language_by_vocabulary
from renvoi._text.language import Lang, detect
from renvoi._text.markers import REASONING_END
from renvoi._text.spelling import WORD, clean, words

from .grammar.parsed_text import ParsedText
from .memory.topic import Exchange

MAX_QUESTION_CHARS = 4000
# A subject is looked for at most this far back.
REMEMBERED_TURNS = 50
_TURNS_FOR_LANGUAGE = 8
_SHORT_QUESTION = 2

History = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class Conversation:
    """A question, with its language and the turns that came before it.

    `whole` is all the thread that was loaded, which only a language model needs. `answers` are its
    turns, if it is a stored one, and `subject` is the one that the user gave. `approved_query` is a
    web query that the user has seen and agreed to send.
    """

    question: str
    lang: Lang
    whole: Sequence[Exchange]
    answers: Sequence[Answer]
    subject: str | None
    approved_query: str | None = None

    @property
    def past(self) -> Sequence[Exchange]:
        """The turns in which a subject is looked for.

        In a long thread, a checksum picks the first, which so stays the same for many turns: what
        was made of those that follow can be reused.
        """
        turns = self.whole[-REMEMBERED_TURNS:]
        if len(turns) < REMEMBERED_TURNS:
            return turns
        sums = [crc32(turn.question.encode()) for turn in turns[: REMEMBERED_TURNS // 2]]
        return turns[sums.index(min(sums)) :]

    @property
    def last_answer(self) -> Answer | None:
        """The last stored answer that was more than small talk."""
        latest_first = reversed(self.answers)
        return next((answer for answer in latest_first if answer.sources or answer.abstained), None)


def load_conversation(
    question: str,
    thread: str | None,
    history: History | None,
    lang: str | None,
    subject: str | None,
    default: Lang,
    stored: Callable[[str], list[Answer]],
    approved_query: str | None = None,
) -> Conversation:
    """Check a turn's arguments and return its conversation. `stored` gives a thread's turns."""
    with errors_in(default):
        chosen = parse_language(lang) if lang else None
    with errors_in(chosen or detect(str(question)) or default):
        question = validate_question(question)
        if subject is not None and not (isinstance(subject, str) and WORD.search(subject)):
            raise UsageError("bad_argument", name="subject", expected="str")
        if not isinstance(approved_query, str | None):
            raise UsageError("bad_argument", name="approved_query", expected="str")
        if thread is not None and history is not None:
            raise UsageError("thread_and_history")
        earlier: Lang | None = None
        if thread is None:
            past, answers = from_messages([] if history is None else history), []
            for exchange in past[-_TURNS_FOR_LANGUAGE:]:
                earlier = language_of(exchange.question, earlier, default)
        else:
            answers = stored(thread)
            past, earlier = from_answers(answers), answers[-1].lang
    chosen = chosen or language_of(question, earlier, default)
    if approved_query and answers and answers[-1].question == question:
        # The question must be read as it was when its query was withheld.
        past, answers = past[:-1], answers[:-1]
    return Conversation(question, chosen, past, answers, subject, approved_query)


def validate_question(question: str) -> str:
    """Return the question cleaned, or raise UsageError if it is empty, too long or not a text."""
    if not isinstance(question, str):
        raise UsageError("bad_argument", name="question", expected="str")
    if len(question) > MAX_QUESTION_CHARS:
        raise UsageError("question_too_long", limit=MAX_QUESTION_CHARS)
    if not (text := clean(question).strip()):
        raise UsageError("empty_question")
    return text


def from_answers(answers: Sequence[Answer]) -> list[Exchange]:
    """The exchanges of a stored thread."""
    return [_exchange(answer) for answer in answers]


def _exchange(answer: Answer) -> Exchange:
    if any(notice.code == "source_removed" for notice in answer.notices):
        # What stands in for an erased passage names nothing, and the subject may have gone too.
        return Exchange(answer.question, " ".join(s.text for s in answer.sentences if s.citations))
    if answer.abstained:
        return Exchange(answer.question, "", True, answer.followup)
    cited = (source.title for source in answer.sources if source.cited)
    titles = tuple(dict.fromkeys(filter(WORD.search, cited)))
    sound = drop_failed_sentences(answer).text
    return Exchange(answer.question, answer.text, True, answer.followup, sound, titles)


def from_messages(history: History) -> list[Exchange]:
    """The exchanges of a list of chat messages. Roles other than user and assistant are ignored."""
    wrong = UsageError("bad_argument", name="history", expected='[{"role": …, "content": …}, …]')
    if not isinstance(history, Iterable) or isinstance(history, str | Mapping):
        raise wrong
    exchanges: list[Exchange] = []
    for message in history:
        if not isinstance(message, Mapping) or "role" not in message:
            raise wrong
        text = _text_of(message.get("content"))
        if message["role"] == "assistant":
            text = REASONING_END.split(text)[-1]
        text = clean(text[:MAX_QUESTION_CHARS]).strip()
        if message["role"] == "user" and text:
            scope = next((name for name in SCOPES if name == message.get("scope")), None)
            exchanges.append(Exchange(text, "", scope=scope))
        elif message["role"] == "assistant" and text and exchanges:
            exchanges[-1] = replace(exchanges[-1], answer=text)
    return exchanges


def language_of(question: str, earlier: Lang | None, default: Lang) -> Lang:
    """A question's own language, unless it is too short to change the thread's."""
    request = ParsedText(question[:600])
    # An accent in a name says nothing of the asker's language.
    plain = " ".join(
        t.text for n, t in enumerate(request.tokens) if t.opens_sentence or not request.is_name(n)
    )
    own = detect(plain)
    if earlier and len(words(question)) < _SHORT_QUESTION:
        return earlier
    return own or earlier or detect(question) or language_by_vocabulary(question) or default


def _text_of(content: object) -> str:
    """The text of a message's content, which is a string, nothing, or a list of parts."""
    if isinstance(content, list):
        return " ".join(_text_of(part.get("text")) for part in content if isinstance(part, Mapping))
    return content if isinstance(content, str) else ""
