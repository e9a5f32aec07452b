"""CSV and TSV files."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from .._text.spelling import clean
from .files import decode
from .outline import Outline
from .tables import add_table

# In order of preference: a French file has as many decimal commas as separators.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'\A"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 200


def read(data: bytes, outline: Outline) -> None:
    text = clean(decode(data))
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    add_table(outline, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))


def _regularity(text: str, separator: str) -> int:
    """How many rows have the usual width. `csv.Sniffer` is misled by a title above the header."""
    rows = csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(rows, _SAMPLE_ROWS) if len(row) > 1)
    return max(widths.values(), default=0)
