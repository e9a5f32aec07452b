"""What one file may cost."""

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


_IN_FRENCH = {
    "MB": "Mo",
    "MB of XML": "Mo de XML",
    "MB unzipped": "Mo décompressés",
    "cells": "cellules",
    "characters": "caractères",
    "pages": "pages",
    "paragraphs": "paragraphes",
    "tags": "balises",
}


def check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        french = f"{limit:_} {_IN_FRENCH[unit]}".replace("_", " ")
        raise ReadError("file_too_large", limit=Wording(french, f"{limit:,} {unit}"))
