"""Read a band of labels over their values, which looks like a table of one row, as fields."""

from typing import NamedTuple

from renvoi._read.fields import MAX_LABEL_WORDS
from renvoi._read.headers import is_label
from renvoi._text.spelling import words, wordset

from .aligned import MAX_ROW_STEP, crossed, is_field
from .elements import Cell, Row
from .page import Line, Phrase, around
from .rows import MAX_LINE_STEP, is_rest_of_value

# In times the size of the values: the most that parts them from their labels.
MAX_LABEL_STEP = 2.3
MAX_VALUE_LINES = 4
# A label that is set smaller than its value is at most this share of its size.
SMALL_LABEL = 0.92

# The first words of the columns of a list of items, which may well have only one.
_ITEM_COLUMNS = wordset("""
    article description designation item libelle nature prestation product produit qte qty
    quantite quantity rubrique
""")


class LabelBand(NamedTuple):
    """Each label with the lines of its value, and the index of the first line under them."""

    pairs: list[tuple[Phrase, list[Phrase]]]
    end: int


def band_at(lines: list[Line], start: int) -> LabelBand | None:
    """The band that starts at a line, if its type or the header under it shows that it is one."""
    if start + 1 == len(lines) or not _are_labels_over_values(lines[start], lines[start + 1]):
        return None
    labels, first = lines[start], lines[start + 1]
    values = [[phrase] for phrase in first.phrases]
    end = start + 2
    while end < min(len(lines), start + 1 + MAX_VALUE_LINES):
        if not _take_wrapped(values, lines[end], lines[end - 1], labels):
            break
        end += 1
    is_discreet = not labels.bold and (first.bold or labels.size <= SMALL_LABEL * first.size)
    below = _next_row(lines, end)
    if below is None:
        is_band = is_discreet
    else:
        texts = [phrase.text for phrase in labels.phrases]
        is_form = is_discreet or _reads_as_form(texts, [p.is_figure for p in first.phrases])
        is_band = is_form and _starts_afresh(below, labels, first, lines[end - 1])
    return LabelBand(list(zip(labels.phrases, values, strict=True)), end) if is_band else None


def band_of_rows(rows: list[Row]) -> list[tuple[Cell, Cell | None]]:
    """The fields of a table's first two rows, if they are a band: alone, or over another header."""
    if len(rows) < 2 or len(rows[0]) < 2 or rows[0].keys() != rows[1].keys():
        return []
    labels, values = list(rows[0].values()), list(rows[1].values())
    texts = [cell.text for cell in labels]
    # Two columns of two rows are as likely to be two labels, each with its value beside it.
    is_marked = all(cell.bold for cell in labels) and not all(cell.bold for cell in values)
    if any(cell.is_figure for cell in labels) or not _may_be_labels(texts):
        return []
    if not is_marked or not _reads_as_form(texts, [cell.is_figure for cell in values]):
        return []
    if len(rows) > 2:
        is_header = all(cell.bold and not cell.is_figure for cell in rows[2].values())
        if len(rows) < 4 or len(rows[2]) < 2 or not is_header:
            return []
    return list(zip(labels, values, strict=True))


def _may_be_labels(texts: list[str]) -> bool:
    if len(set(texts)) < len(texts) or any(len(text.split()) > MAX_LABEL_WORDS for text in texts):
        return False
    return all(_ITEM_COLUMNS.isdisjoint(words(text)[:1]) for text in texts)


def _reads_as_form(labels: list[str], are_figures: list[bool]) -> bool:
    """Whether no value names what the others are about, as the first cell of a row does."""
    return all(are_figures) or (is_label(labels[0]) and any(are_figures))


def _are_labels_over_values(labels: Line, values: Line) -> bool:
    if not 1 < len(labels.phrases) == len(values.phrases):
        return False
    if values.baseline - labels.baseline > MAX_LABEL_STEP * values.size:
        return False
    if any(phrase.is_figure or ": " in phrase.text for phrase in labels.phrases):
        return False
    if any(map(is_field, values.phrases)):
        return False
    columns = [around([label]) for label in labels.phrases]
    is_aligned = all(crossed(value, columns) == [n] for n, value in enumerate(values.phrases))
    return is_aligned and _may_be_labels([phrase.text for phrase in labels.phrases])


def _take_wrapped(values: list[list[Phrase]], line: Line, above: Line, labels: Line) -> bool:
    """Add a line to the values that it goes on with, unless it is a row or something else."""
    is_near = line.baseline - above.baseline <= MAX_LINE_STEP * line.size
    if not is_near or (line.size, line.bold) != (above.size, above.bold):
        return False
    columns = [around(value) for value in values]
    reached = [crossed(phrase, columns) for phrase in line.phrases]
    if any(len(indexes) != 1 for indexes in reached):
        return False
    wrapped = [(values[n], phrase) for [n], phrase in zip(reached, line.phrases, strict=True)]
    if not any(is_rest_of_value(value[-1].text, phrase.text) for value, phrase in wrapped):
        if any(value[-1].is_figure and phrase.is_figure for value, phrase in wrapped):
            return False
        # The rows of a table are not bolder than its header.
        if len(wrapped) == len(values) and not (line.bold and not labels.bold):
            return False
    for value, phrase in wrapped:
        value.append(phrase)
    return True


def _next_row(lines: list[Line], start: int) -> Line | None:
    """The next line in columns, if it is near enough to be a row of the same table."""
    for index in range(start, min(len(lines), start + MAX_VALUE_LINES)):
        line = lines[index]
        if line.baseline - lines[index - 1].baseline > MAX_ROW_STEP * line.size:
            break
        if len(line.phrases) > 1:
            return line
    return None


def _starts_afresh(line: Line, labels: Line, values: Line, last: Line) -> bool:
    """Whether a line under a band is a header or more labels, and not a second row."""
    is_set_apart = line.baseline - last.baseline > 1.5 * (values.baseline - labels.baseline)
    if any(phrase.is_figure for phrase in line.phrases):
        # Totals may follow, in columns of their own.
        return is_set_apart and values.bold and not labels.bold
    if (line.size, line.bold) == (values.size, values.bold):
        return is_set_apart and (values.bold or len(line.phrases) != len(values.phrases))
    return is_set_apart or line.bold or line.size < values.size
