"""What one file may cost."""

from typing import NamedTuple

from .._errors import ReadError
from .._text.language import Wording

MAX_FILE_MB = 200
MAX_UNPACKED_MB = 500
MAX_CHARACTERS = 50_000_000
MAX_BLOCKS = 1_000_000
MAX_CELLS = 2_000_000
MAX_TAGS = 8_000_000
# Word's reader needs far more memory and time than the others for the same XML.
MAX_WORD_TAGS = 2_000_000
MAX_WORD_XML_MB = 100
MAX_PAGES = 10_000
MAX_MARKUP_DEPTH = 250
MAX_ATTACHMENT_DEPTH = 5
MAX_MEMORY_MB = 4000
MAX_MINUTES = 30
OCR_SECONDS = 180

_IN_FRENCH = {
    "MB": "Mo",
    "MB of XML": "Mo de XML",
    "MB of memory": "Mo de mémoire",
    "MB unzipped": "Mo décompressés",
    "cells": "cellules",
    "characters": "caractères",
    "pages": "pages",
    "paragraphs": "paragraphes",
    "tags": "balises",
}


class Allowance(NamedTuple):
    """What a worker may spend on one call."""

    seconds: int
    memory_mb: int


def allowance(name: str, size: int) -> Allowance:
    """Two minutes, and one more for each MB, is many times what a slow computer needs."""
    megabytes = size // 10**6
    # A PDF is read a page at a time, and nothing but memory tells that its streams are bombs.
    memory = 1000 + 10 * megabytes if name.lower().endswith(".pdf") else MAX_MEMORY_MB
    return Allowance(60 * min(2 + megabytes, MAX_MINUTES), memory)


def ocr_allowance(size: int) -> Allowance:
    """For one page. Its picture is decoded whole before it is scaled down."""
    return Allowance(allowance("", size).seconds + OCR_SECONDS, MAX_MEMORY_MB)


def check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        french = f"{limit:_} {_IN_FRENCH[unit]}".replace("_", " ")
        raise ReadError("file_too_large", limit=Wording(french, f"{limit:,} {unit}"))
