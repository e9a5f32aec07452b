"""A report as Markdown: its sections, with one numbering of sources, then what is missing."""

from dataclasses import replace

from renvoi._core.drafts import Draft, own_words
from renvoi._core.passage import SECTION_SEPARATOR
from renvoi._core.types import Sentence, Source
from renvoi._text.language import Bilingual, Lang
from renvoi._text.markdown import inline
from renvoi._text.markers import find_markers
from renvoi._text.spelling import shorten
from renvoi._write.quote.layout import join_drafts

from .disagreement import Side, find_disagreement
from .findings import Finding, Section
from .rounds import Ending, Outcome

_MAX_NAME_LENGTH = 110
_DISAGREE = Bilingual("*Ces deux sources divergent :*", "*These two sources disagree:*")
_MISSING = Bilingual("Ce qui n'a pas été trouvé", "What was not found")
_NOT_FOUND = Bilingual("*Rien sur « {title} ».*", '*Nothing on "{title}".*')
_NOT_SEARCHED = Bilingual("*Pas cherché : « {title} ».*", '*Not searched: "{title}".*')
_NOTHING_MISSING = Bilingual(
    "*Aucun point n'est resté sans passage.*", "*No point was left without a passage.*"
)
_ENDINGS: dict[Ending, Bilingual] = {
    "done": Bilingual(
        "*Seuls les meilleurs passages de {n} recherche{s} sont cités : les sources peuvent en "
        "dire plus.*",
        "*Only the best passages of {n} search{es} are cited: the sources may say more.*",
    ),
    "budget": Bilingual(
        "*La limite a été atteinte après {n} recherche{s}, et il restait des pistes. Une question "
        "plus étroite ira plus loin.*",
        "*The limit was reached after {n} search{es}, with leads left. A narrower question will "
        "go further.*",
    ),
    "stopped": Bilingual(
        "*Arrêté à votre demande, après {n} recherche{s}.*",
        "*Stopped at your request, after {n} search{es}.*",
    ),
    "web_failed": Bilingual(
        "*Interrompu par une panne du web, après {n} recherche{s}.*",
        "*Cut short by a failure of the web, after {n} search{es}.*",
    ),
}


class SourceList:
    """Sources, numbered in the order in which they are met. A passage is listed once."""

    def __init__(self) -> None:
        self.sources: list[Source] = []
        self._numbers: dict[tuple[object, ...], int] = {}

    def number(self, source: Source) -> int:
        """Return the number of a source, which is added if it is new."""
        key = source.document, source.url.partition("#")[0], source.page, source.text
        if key not in self._numbers:
            self._numbers[key] = len(self.sources) + 1
            self.sources.append(replace(source, number=self._numbers[key], cited=False))
        return self._numbers[key]

    def numbers_for(self, finding: Finding) -> dict[int, int]:
        """Return the number that each source of a finding has here."""
        return {source.number: self.number(source) for source in finding.sources}

    def adopt(self, finding: Finding) -> Draft:
        """Return a finding's text with the numbers of this list."""
        numbers = self.numbers_for(finding)
        text, position, sentences = "", 0, []
        for sentence in finding.draft.sentences:
            text += finding.draft.text[position : sentence.start]
            position = sentence.end
            sentences.append(_renumbered(sentence, numbers, len(text)))
            text += sentences[-1].text
        return Draft(text + finding.draft.text[position:], sentences)


def lay_out(outcome: Outcome, sources: SourceList, lang: Lang) -> Draft:
    """Return a report, and add to `sources` those that it draws on."""
    drafts, missing = [], []
    # Leads are only followed for a lone subject, which is not missing if one of them answers.
    leads_answer = any(section.lead and section.findings for section in outcome.sections)
    for section in outcome.sections:
        if section.findings:
            drafts += _section(section, sources, lang)
        elif not (section.lead or leads_answer):
            wording = _NOT_FOUND if section.state == "not_found" else _NOT_SEARCHED
            missing.append(wording(lang, title=inline(section.title)))
    count = outcome.searches
    plural = {"s": "s", "es": "es"} if count > 1 else {"s": "", "es": ""}
    remarks = [
        *(missing or [_NOTHING_MISSING(lang)]),
        _ENDINGS[outcome.ending](lang, n=count, **plural),
    ]
    drafts += [_heading(_MISSING(lang)), *(own_words(remark, lang) for remark in remarks)]
    return join_drafts(drafts)


def _section(section: Section, sources: SourceList, lang: Lang) -> list[Draft]:
    drafts = [_heading(section.title)]
    sides = find_disagreement(section.findings, lang)
    if section.prose:
        drafts.append(sources.adopt(section.prose))
    else:
        in_table = [side.sentence for side in sides or ()]
        last_name = section.title
        for finding in section.findings:
            if all(sentence in in_table for sentence in finding.draft.sentences):
                continue
            # What is true of one contract or one case must not pass for a general rule.
            name = _name(finding.sources[0])
            if name != last_name and not finding.draft.text.startswith("*"):
                drafts.append(Draft(f"*{inline(name)}*", []))
            drafts.append(sources.adopt(finding))
            last_name = name
    if sides:
        drafts += [Draft(_DISAGREE(lang), []), _side_by_side(sides, sources)]
    if section.lead:
        # Its words are in the heading, so removing its document must reach this report.
        sources.number(section.lead)
    return drafts


def _heading(title: str) -> Draft:
    return Draft(f"### {inline(title[:1].upper() + title[1:])}", [])


def _name(source: Source) -> str:
    document = source.label or source.title
    names = source.section.split(SECTION_SEPARATOR)
    headings = [name for name in names if name.casefold() not in document.casefold()]
    return SECTION_SEPARATOR.join(
        shorten(name, _MAX_NAME_LENGTH) for name in [document, *headings[-2:]]
    )


def _side_by_side(sides: tuple[Side, Side], sources: SourceList) -> Draft:
    names = [", ".join(filter(None, (_name(side.source), side.source.date))) for side in sides]
    header = " | ".join(inline(name).replace("|", "\\|") for name in names)
    text, sentences = f"| {header} |\n|---|---|\n|", []
    for sentence, source in sides:
        cell = replace(sentence, text=sentence.text.replace("|", "\\|"))
        sentences.append(_renumbered(cell, {source.number: sources.number(source)}, len(text) + 1))
        text += f" {sentences[-1].text} |"
    return Draft(text, sentences)


def with_numbers(text: str, numbers: dict[int, int]) -> str:
    """Renumber markers. One that a model made up becomes `[?]`, as a source may now bear it."""
    for marker in reversed(find_markers(text)):
        written = "".join(f"[{numbers.get(number, '?')}]" for number in marker.numbers)
        text = text[: marker.start] + written + text[marker.end :]
    return text


def _renumbered(sentence: Sentence, numbers: dict[int, int], start: int) -> Sentence:
    text = with_numbers(sentence.text, numbers)
    citations = [replace(each, source=numbers[each.source]) for each in sentence.citations]
    return replace(sentence, text=text, start=start, end=start + len(text), citations=citations)
