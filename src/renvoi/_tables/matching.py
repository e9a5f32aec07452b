"""What each word of a question is in a table: a column, some values, its name, or nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from renvoi._text.spelling import fold, wordset
from renvoi._text.terms import stem

from .lexicon import (
    BANK_WORDS,
    ITEM_NOUNS,
    MONEY,
    NARROWING,
    NEGATIONS,
    PEOPLE,
    QUANTITIES,
    ROW_NOUNS,
    SYNONYMS,
    direction_of,
    is_one_slip_apart,
    keyset,
)
from .plan import Filter
from .table import Column, Table
from .wording import Word, Wording

_MIN_STEMMED_LENGTH = 7
_MIN_MISTYPED_LENGTH = 6
_MAX_SCANNED_KEYS = 5000
_MAX_VALUE_WORDS = 8
_MAX_TYPES = 3
# A column with no more values than this is one of categories.
_MAX_CATEGORIES = 40
_LABELS = keyset("libelle description designation label detail objet quoi intitule")
_SHOPS = keyset("magasin enseigne commercant boutique fournisseur shop store merchant supplier")
_REMARKS = keyset("note remarque remark commentaire comment observation summary")
_FEES = keyset("frais fee charge")
_YES, _NO = wordset("oui yes vrai true x y o"), wordset("non no faux false n")


@dataclass
class Match:
    """The words of a question, sorted by what they are in one table.

    Each item of `choices` has the filters that some words may stand for, likeliest first.
    """

    columns: dict[Word, list[Column]] = field(default_factory=dict)
    choices: list[list[Filter]] = field(default_factory=list)
    naming: list[Word] = field(default_factory=list)
    unknown: list[Word] = field(default_factory=list)

    def named(self, type: str) -> list[tuple[Word, Column]]:
        """The columns of a type that words name, in the order of the question."""
        pairs = ((word, column) for word, columns in self.columns.items() for column in columns)
        return [(word, column) for word, column in pairs if column.type == type]

    @property
    def is_named(self) -> bool:
        """Whether a word that is not just any word names the table."""
        return any(not word.is_optional for word in self.naming)


def keys_like(word: Word, known: Collection[str], *, may_guess: bool = True) -> set[str]:
    """The known keys that a word stands for: itself, else its synonyms, else a near spelling."""
    if word.key in known:
        return {word.key}
    if found := {key for key in SYNONYMS.get(word.key, ()) if key in known}:
        return found
    is_short = len(word.key) < _MIN_MISTYPED_LENGTH
    if not may_guess or is_short or not word.key.isalpha() or len(known) > _MAX_SCANNED_KEYS:
        return set()
    near = [key for key in known if key[:2] == word.key[:2] and key.isalpha()]
    same_root = {key for key in near if _root(key) == _root(word.key)}
    if same_root and len(word.key) >= _MIN_STEMMED_LENGTH:
        return same_root
    slips = {key for key in near if is_one_slip_apart(key, word.key)}
    # « Martin » and « Martine » are two people.
    slips = {key for key in slips if key[:-1] != word.key and word.key[:-1] != key}
    return slips if len(slips) == 1 and not word.is_optional else set()


def match_ledger(table: Table, wording: Wording) -> Match:
    """Match the words of a question with a table of rows."""
    match = Match()
    for _, group in groupby(wording.words, key=lambda word: word.phrase):
        phrase = list(group)
        position = 0
        while position < len(phrase):
            position += _match_next(table, phrase, position, match)
    if not (match.choices or match.is_named):
        named = {*match.columns, *match.naming}
        match.unknown += [w for w in wording.words if w.key in NARROWING and w not in named]
    return match


def columns_named(table: Table, word: Word, *, may_guess: bool = False) -> list[Column]:
    """The columns that a word names: by itself if there is one, else by a synonym."""
    exact = [column for column in table.columns if word.key in column.keys]
    if word.key in QUANTITIES:
        exact = [column for column in exact if not column.is_money]
    alike = [c for c in table.columns if keys_like(word, c.keys, may_guess=may_guess)]
    return exact or [c for c in alike if not (word.key in QUANTITIES and c.is_money)]


def people_column(table: Table) -> Column | None:
    """The one column that says who: « Payé par », "Employee"."""
    found = [
        column
        for column in table.of_type("text")
        if column.keys & PEOPLE or column.name.lower().endswith((" par", " by", "qui"))
    ]
    return found[0] if len(found) == 1 else None


def shops_column(table: Table) -> Column | None:
    """The column that says where: the shop or, on a bank statement, the label."""
    texts = table.of_type("text")
    shops = [column for column in texts if column.keys & (_SHOPS | {"tier"})]
    labels = [column for column in texts if column.keys & _LABELS and table.keys >= BANK_WORDS]
    return next(iter(shops + labels), None)


def _root(key: str) -> str:
    return stem(key, "fr")


def _match_next(table: Table, phrase: list[Word], position: int, match: Match) -> int:
    """Sort the word at a position, with those that make one name with it. Return how many."""
    word = phrase[position]
    if position and (equal := _equal_number(match.columns.get(phrase[position - 1], []), word)):
        match.choices.append([equal])
        del match.columns[phrase[position - 1]]
        return 1
    for end in range(min(len(phrase), position + _MAX_VALUE_WORDS), position + 1, -1):
        run = phrase[position:end]
        keys = {member.key for member in run}
        if columns := [column for column in table.columns if keys <= column.keys]:
            match.columns |= dict.fromkeys(run, columns)
        elif (filters := _filters(table, run)) and not (
            keys <= table.keys and not filters[0].is_whole
        ):
            match.choices.append(filters)
        else:
            continue
        return len(run)
    is_a_fee = word.key in BANK_WORDS | {"bancaire"} and any(
        member.key in _FEES for member in phrase
    )
    for may_guess in (False, True):
        columns = columns_named(table, word, may_guess=may_guess) or _stand_in(table, word)
        filters = _filters(table, [word], may_guess=may_guess)
        names_table = bool(keys_like(word, table.keys, may_guess=may_guess)) and not is_a_fee
        is_value = bool(filters and (filters[0].is_whole or not (names_table or columns)))
        if (
            is_value
            and columns
            and (word.role in ("group", "asked") or word.key in columns[0].keys)
        ):
            is_value = False
        if yes_or_no := _yes_or_no(word, columns):
            match.choices.append([yes_or_no])
        elif is_value:
            match.choices.append(filters)
        elif (columns or names_table) and word.follows != "negation":
            if columns:
                match.columns[word] = columns
            if names_table:
                match.naming.append(word)
        else:
            continue
        return 1
    lists_items = word.key in ITEM_NOUNS and not (table.dates and table.has_money)
    counts_something_else = word.role == "counted" and word.key not in ROW_NOUNS | MONEY
    if (counts_something_else or not word.is_optional) and not (
        lists_items and word.role in ("counted", "asked", "ranked")
    ):
        match.unknown.append(word)
    return 1


def _equal_number(columns: list[Column], word: Word) -> Filter | None:
    """« semaine 12 », where the weeks are numbers."""
    if len(columns) != 1 or columns[0].type != "number" or not word.text.isdecimal():
        return None
    return Filter(columns[0], frozenset({int(word.text) * columns[0].divisor}), (word,), True)


def _stand_in(table: Table, word: Word) -> list[Column]:
    """The column that « par personne » or « quel magasin » means, where none has that name."""
    column = None
    if word.role and word.key in PEOPLE:
        column = people_column(table)
    elif word.role and word.key in _SHOPS:
        column = shops_column(table)
    return [column] if column else []


def _yes_or_no(word: Word, columns: list[Column]) -> Filter | None:
    """Naming a column of yeses and noes, such as "Billable", keeps its yeses."""
    if len(columns) != 1 or columns[0].type != "text" or word.role == "group":
        return None
    values = columns[0].distinct
    if len(values) > len(_YES | _NO) or not all(fold(text) in _YES | _NO for text in values):
        return None
    yeses = frozenset(text for text in values if fold(text) in _YES)
    return Filter(columns[0], yeses, (word,), True, word.follows == "negation")


def _may_be_a_part(table: Table, column: Column, run: Sequence[Word]) -> bool:
    """Whether these words may select the cells that merely contain them."""
    if column.keys & _REMARKS or all(word.key.isdecimal() and len(word.key) < 4 for word in run):
        return False
    if len(run) > 1:
        return True
    [word] = run
    is_a_ledger = bool(table.dates and table.has_money)
    if word.key in ITEM_NOUNS or (word.role in ("counted", "asked") and not is_a_ledger):
        return False
    return not word.is_optional or word.key in NARROWING


def _filters(table: Table, run: Sequence[Word], *, may_guess: bool = True) -> list[Filter]:
    """For each column with a value that holds all these words, the filter on it; best first."""
    found = []
    direction, is_sure = direction_of(run[0].key)
    is_a_column = is_sure and len(run) == 1 and any(c.direction == direction for c in table.columns)
    for column in table.of_type("text"):
        # A « Type » of « Dépense » or « Recette » has already become two columns of amounts.
        if is_a_column and len(column.distinct) <= _MAX_TYPES:
            continue
        index = column.texts_by_key
        texts: set[str] | None = None
        matched: set[str] = set()
        for word in run:
            keys = keys_like(word, index, may_guess=may_guess)
            holding = set().union(*(index[key] for key in keys))
            texts = holding if texts is None else texts & holding
            matched |= keys
            if not texts:
                break
        # « Non payé » is not a kind of « payé ».
        texts = {text for text in texts or () if not column.distinct[text] & NEGATIONS}
        whole = {text for text in texts if column.distinct[text] <= matched}
        if not whole and not _may_be_a_part(table, column, run):
            continue
        if whole and len(column.distinct) <= _MAX_CATEGORIES and not column.keys & _LABELS:
            texts = whole
        if texts:
            is_negated = run[0].follows == "negation"
            found.append(Filter(column, frozenset(texts), tuple(run), bool(whole), is_negated))
    return sorted(found, key=lambda each: (not each.is_whole, len(each.column.distinct)))
