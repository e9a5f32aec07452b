"""What one file may cost."""

from .._errors import ReadError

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


def check(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise ReadError("file_too_large", limit=f"{limit:_} {unit}".replace("_", " "))
