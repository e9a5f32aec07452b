"""Make a second version of a real text, with known changes and with edits that are no changes."""

import random
import re
from dataclasses import dataclass

_SENTENCE_END = re.compile(r"(?<=[a-zé)]{2}\.) (?=[A-ZÉÀ][a-zé' ])")
_NUMBER = re.compile(r"(?<= )(?<!article )(?<!section )\d{1,3}(?= [a-z€%])")
_NEGATIONS = {
    " doit ": " ne doit pas ",
    " peut ": " ne peut pas ",
    " est ": " n'est pas ",
    " sont ": " ne sont pas ",
    " is ": " is not ",
    " are ": " are not ",
    " can ": " cannot ",
}
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}")
_WORD = re.compile(r"(?<= )[a-z]{7,}(?= )")
_CHANGES_OF_EACH_KIND = 2


@dataclass(frozen=True)
class Versions:
    """Two Markdown texts, and the old and new sentence of each change. One may be empty."""

    old: str
    new: str
    changes: list[tuple[str, str]]


def make_versions(text: str, other: str, seed: int) -> Versions:
    """Edit a text. The sentences that are added come from an `other` one."""
    chance = random.Random(seed)
    old = _paragraphs(text)
    new = [list(paragraph) for paragraph in old]
    places = [
        (row, column)
        for row, paragraph in enumerate(old)
        for column, sentence in enumerate(paragraph)
        if _is_whole(sentence) and " ".join(text.split()).count(sentence) == 1
    ]
    chance.shuffle(places)
    spare = [
        each for own in _paragraphs(other) for each in own if _is_whole(each) and each not in text
    ]
    changes = []
    for edit in (_change_number, _negate, _rename, _reword, _remove) * _CHANGES_OF_EACH_KIND:
        for row, column in places[: len(places) * 2 // 3 + 1]:
            if (edited := edit(old[row][column])) != old[row][column]:
                new[row][column] = edited
                changes.append((old[row][column], edited))
                places.remove((row, column))
                break
    for sentence in chance.sample(spare, min(len(spare), _CHANGES_OF_EACH_KIND)):
        new.insert(chance.randrange(len(new) + 1), [sentence])
        changes.append(("", sentence))
    for _ in range(3):
        new.insert(chance.randrange(len(new)), new.pop(chance.randrange(len(new))))
    return Versions(_numbered(old, None), _numbered(new, chance), changes)


def _paragraphs(text: str) -> list[list[str]]:
    lines = (" ".join(line.split()) for line in text.splitlines())
    return [_SENTENCE_END.split(line) for line in lines if line]


def _is_whole(sentence: str) -> bool:
    is_plain = not re.search(r"[*_`|<\[\]#\\]", sentence)
    return (
        is_plain and sentence[0].isupper() and sentence.endswith(".") and 50 < len(sentence) < 400
    )


def _numbered(paragraphs: list[list[str]], chance: random.Random | None) -> str:
    """Number the headings. With `chance`, start elsewhere, and lay some paragraphs out again."""
    blocks, number = [], 3 if chance else 1
    for paragraph in paragraphs:
        sentences = list(filter(None, paragraph))
        layout = chance.choice(("same", "same", "list", "apart", "wrapped")) if chance else "same"
        if heading := re.match(r"(#+) (.*)", " ".join(sentences)):
            blocks.append(f"{heading[1]} {number}. {heading[2]}")
            number += 1
        elif layout == "list" and len(sentences) > 1 and all(map(_is_whole, sentences)):
            blocks.append("\n".join(f"- {sentence}" for sentence in sentences))
        elif layout == "apart":
            blocks += sentences
        elif layout == "wrapped":
            blocks.append(re.sub(r"(.{60,}?) (?=[a-z]{3})", "\\1\n", " ".join(sentences)))
        else:
            blocks.append(" ".join(sentences))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _change_number(sentence: str) -> str:
    return _NUMBER.sub(lambda found: str(int(found[0]) + 7), sentence, count=1)


def _negate(sentence: str) -> str:
    verb = next((verb for verb in _NEGATIONS if verb in sentence), None)
    return sentence.replace(verb, _NEGATIONS[verb], 1) if verb else sentence


def _rename(sentence: str) -> str:
    return _NAME.sub("Kervarec", sentence, count=1)


def _reword(sentence: str) -> str:
    return _WORD.sub("obligation", sentence, count=1)


def _remove(_: str) -> str:
    return ""
