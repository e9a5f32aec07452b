"""The bodies that ask a question or have a text checked."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, model_validator

from renvoi._core.types import Scope
from renvoi._follow.conversation import MAX_QUESTION_CHARS
from renvoi._server.limits import BODY_MB, Several
from renvoi._text.language import Lang
from renvoi._web.query import Recency

TURN_ID = r"^[A-Za-z0-9_-]{8,64}$"

_Ids = Annotated[list[str], Field(fail_fast=True)]
_MAX_FIELDS = 100


class Strict(BaseModel):
    """A body that refuses unknown fields: ignoring a misspelt `scope` could widen a search."""

    # With a length to check, a text that cannot be encoded is refused too.
    model_config = ConfigDict(extra="forbid", str_max_length=BODY_MB * 10**6)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, given: object) -> object:
        """Refuse a body of many fields: each would get its own error, on the event loop."""
        if isinstance(given, dict) and len(given) > _MAX_FIELDS:
            raise ValueError
        return given


class Limited(Strict):
    """The part of the library to look in. By default, all of it."""

    within: _Ids | None = Field(None, description="Only the documents with these ids.")
    folder: str | None = Field(None, description="Only those that are now in this folder, by id.")
    ignore_missing: bool = Field(False, description="Go on if some of `within` were removed.")


class Question(Limited):
    """A question, and how to answer it."""

    # These are for the OpenAPI document: the turn refuses the rest, and says what to do.
    question: str = Field(json_schema_extra={"minLength": 1, "maxLength": MAX_QUESTION_CHARS})
    thread: str | None = Field(None, description="Go on with this thread. By default, start one.")
    id: str | None = Field(
        None, pattern=TURN_ID, description="A random id. The turn then outlives the connection."
    )
    scope: Scope | None = Field(None, description="By default, the documents.")
    quotes: bool = Field(False, description="Answer with exact quotes, even if there is a model.")
    research: bool = Field(False, description="Give a report, made of many searches.")
    subject: str | None = Field(None, description="What a follow-up is about.")
    strict: bool = Field(False, description="Leave out the sentences that fail their check.")
    lang: Lang | None = Field(None, description="By default the question's, then the thread's.")
    domains: Several[str] | None = Field(None, description="Web hosts. A leading `-` excludes one.")
    recency: Recency | None = None
    approved_query: str | None = Field(
        None, description="An answer's `withheld_query`, once the user has agreed to send it."
    )


class GivenSource(Strict, extra="ignore"):
    """A source to check a text against."""

    title: str | None = None
    url: str | None = None
    text: str | None = Field(None, description="Without it, the page at `url` is read.")


class Claims(Limited):
    """A text to check, and what to check it against."""

    text: str = Field(description="An answer, with or without markers. `[1]` is the first source.")
    sources: Several[GivenSource] | None = Field(None, description="By default, the library.")
    lang: Lang | None = None
    question: str | None = Field(None, description="What the text answers, to check a yes or a no.")
