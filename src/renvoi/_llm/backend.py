"""What the two protocols have in common."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from renvoi._core.types import Usage

from .http_client import ModelHttpClient
from .tokens import estimate

TEMPERATURE = 0.2


class Message(TypedDict):
    """One message of a prompt, as both protocols take it."""

    role: str
    content: str


class Delta(NamedTuple):
    """A piece of a streamed reply.

    `reasons` says that it came with reasoning in a field of its own. `ending` is set on the last
    piece: `length` if the reply ran out of room. That one has the `usage`, if it is told.
    """

    text: str
    reasons: bool = False
    ending: str = ""
    usage: Usage | None = None


@dataclass
class Backend(ABC):
    """A model on a server. What is learnt of it lasts from turn to turn.

    `window` is None if the server does not tell. A server that `separates` reasoning never leaves
    it in the text. A model that `reasons` all the same needs more room for its reply.
    `options` holds the fields of a request that a server may refuse.
    """

    server: str
    model: str
    models: list[str]
    window: int | None
    separates: bool = False
    reasons: bool = False
    host_elsewhere: str = ""
    options: dict[str, object] = field(default_factory=dict)

    @abstractmethod
    def stream(
        self, client: ModelHttpClient, messages: list[Message], room: int
    ) -> AsyncGenerator[Delta, None]:
        """Yield the pieces of a reply of at most `room` tokens."""

    async def count(self, client: ModelHttpClient, text: str) -> int:
        """Return the number of tokens in a text, or an estimate of it."""
        return estimate(text)

    def note_reasoning(self) -> None:
        """Take note that the model has reasoned, though it was told not to where it can be."""
        self.reasons = True


def usage_of(prompt: object, cached: object, completion: object) -> Usage | None:
    """Return the counts that a server gave, unless it gave none."""
    counts = [first_number([count]) or 0 for count in (prompt, cached, completion)]
    return Usage(*counts) if any(counts) else None


def first_number(values: Iterable[object]) -> int | None:
    """Return the first of these values that is a positive integer, if any."""
    return next((value for value in values if isinstance(value, int) and value > 0), None)
