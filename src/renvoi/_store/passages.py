"""How both stores index a passage, look for it and hand it back."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, unquote

from renvoi._core.card import card_from_json
from renvoi._core.passage import Excerpt, Passage, part_from_json
from renvoi._text.language import LANGUAGES, Lang
from renvoi._text.spelling import clean
from renvoi._text.terms import stem, terms

from .interface import Entry, Phrase, Stamp

UPLOADS = "upload:///"
MAILBOXES = "imap://"
# Stands for the vector of a passage that is only ever found by its words.
NO_VECTOR = b"\0"
MAX_EMBEDDED_ROW_PASSAGES = 250


def _joined_terms(lang: Lang, text: str) -> str:
    return " ".join(terms(text, lang))


# What lies between two spaces recurs so often that remembering it halves the time to index.
_TERMS = {lang: lru_cache(1 << 16)(partial(_joined_terms, lang)) for lang in LANGUAGES}


def new_id() -> str:
    """Return a random id, for a document or a thread."""
    return secrets.token_hex(6)


def entry_to_store(entry: Entry, known: Stamp | None, replacing: Stamp | None) -> Entry | None:
    """What `Documents.put` stores over the `known` document, or None if it must store nothing."""
    if replacing and not (known and _identity(known) == _identity(replacing)):
        return None
    # Another process may have added the file while `--in` was reading it.
    if known and known.entry.state == "library" and entry.state == "cached":
        return replace(entry, state="library")
    return entry


def _identity(stamp: Stamp) -> tuple[str, str, str]:
    return stamp.id, stamp.entry.digest, stamp.entry.state


def index_columns(entry: Entry, excerpts: Iterable[Excerpt]) -> Iterable[tuple[str, ...]]:
    """The terms of each excerpt's title, section, opened headings and text."""
    # People also know a file by its name.
    is_file = entry.stat or entry.url.startswith(UPLOADS)
    title = entry.title
    file_name = clean(PurePosixPath(unquote(entry.url)).stem) if is_file else title
    names = title if file_name.casefold() in title.casefold() else f"{title} {file_name}"
    if entry.card and entry.card.label != title:
        names = f"{entry.card.label} {file_name}"
    for excerpt in excerpts:
        columns = (names, excerpt.section, excerpt.opens, excerpt.text)
        terms_of = _TERMS[excerpt.lang or "fr"]
        yield tuple(" ".join(map(terms_of, column.split())) for column in columns)


def stem_phrases(phrases: Sequence[Phrase]) -> list[str]:
    """Return the phrases stemmed in both languages, as each passage is stemmed in its own."""
    forms = (
        " ".join(stem(word, lang) for word in phrase) for phrase in phrases for lang in LANGUAGES
    )
    return list(dict.fromkeys(forms))


def vectors_for(
    entry: Entry, excerpts: Sequence[Excerpt], before: Iterable[Passage]
) -> list[bytes | None]:
    """The vector that each excerpt brings, or had in the document's last version."""
    label = entry.card.label if entry.card else entry.title
    known = {
        (old.section, old.text): old.vector
        for old in before
        if old.label == label and old.vector != NO_VECTOR
    }
    vectors = [
        excerpt.vector
        if isinstance(excerpt, Passage)
        else known.get((excerpt.section, excerpt.text))
        for excerpt in excerpts
    ]
    for position in _in_large_tables(excerpts):
        vectors[position] = vectors[position] or NO_VECTOR
    return vectors


def _in_large_tables(excerpts: Sequence[Excerpt]) -> list[int]:
    """The positions of the excerpts of rows that come after a document's first few hundred."""
    rows = [n for n, excerpt in enumerate(excerpts) if all(part.table for part in excerpt.parts)]
    return rows[MAX_EMBEDDED_ROW_PASSAGES:]


def is_same(stored: Passage, embedded: Passage) -> bool:
    """Whether a vector made from one of these suits the other."""
    return stored.headed == embedded.headed


def passage_of(fields: Mapping[str, Any]) -> Passage:
    """Return a stored passage. Its URL leads to its page or its anchor."""
    fragment = f"page={fields['page']}" if fields["page"] else quote(fields["anchor"])
    linkable = fragment and fields["url"] and "#" not in fields["url"]
    return Passage(
        text=fields["text"],
        parts=tuple(map(part_from_json, fields["parts"])),
        section=fields["section"],
        opens=fields["opens"],
        anchor=fields["anchor"],
        page=fields["page"],
        lang=fields["lang"],
        document=fields["document"],
        position=fields["position"],
        title=fields["title"],
        url=f"{fields['url']}#{fragment}" if linkable else fields["url"],
        date=fields["date"],
        vector=fields["vector"],
        card=card_from_json(fields["card"]),
    )
