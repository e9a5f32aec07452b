"""A paper of a library as people paste it: in Markdown, or as plain text in aligned columns."""

import re
from itertools import groupby
from pathlib import Path

import lxml.html

_BLOCKS = ("p", "div", "ul", "ol", "header", "footer", "section", "table", "dl", "dd")


def markdown_of(library: Path, document: str) -> str:
    """Return the source of one of a library's files, as Markdown."""
    path = library / "src" / document
    names = [f"{path.name}{end}" for end in ("", ".md", ".html", ".csv")] + [
        f"{path.stem}.scan.html"
    ]
    source = next(path.with_name(name) for name in names if path.with_name(name).exists())
    text = source.read_text("utf-8", errors="replace")
    return _from_html(text) if source.suffix == ".html" else text


def aligned(markdown: str) -> str:
    """Return a text without the marks of Markdown, and with its tables in aligned columns."""
    lines: list[str] = []
    for is_table, group in groupby(markdown.splitlines(), lambda line: line.startswith("|")):
        plain = [re.sub(r"^#+ |\*\*|\\$", "", line) for line in group]
        if not is_table:
            lines += plain
            continue
        body = [line for line in plain if not re.fullmatch(r"[-|: ]+", line)]
        rows = [[cell.strip() for cell in line.strip()[1:-1].split("|")] for line in body]
        count = max(map(len, rows))
        widths = [max(len(row[n]) for row in rows if n < len(row)) for n in range(count)]
        lines += ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return "\n".join(lines)


def _from_html(page: str) -> str:
    body = lxml.html.document_fromstring(page).body
    text = _written(body)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", text)).strip()


def _written(element: lxml.html.HtmlElement) -> str:
    tag = element.tag
    if tag in ("style", "title") or not isinstance(tag, str):
        return ""
    if tag == "table":
        return f"\n\n{_table(element)}\n\n"
    parts = [re.sub(r"[ \n]+", " ", element.text or "")]
    for child in element:
        parts += [_written(child), re.sub(r"[ \n]+", " ", child.tail or "")]
    inner = "".join(parts)
    if re.fullmatch(r"h\d", tag):
        return f"\n\n{'#' * int(tag[1])} {inner}\n\n"
    if tag in ("br", "li"):
        return "\n" if tag == "br" else f"\n- {inner}"
    return f"\n\n{inner}\n\n" if tag in _BLOCKS else f"{inner} " if tag == "span" else inner


def _table(table: lxml.html.HtmlElement) -> str:
    lines = []
    for row in table.iter("tr"):
        cells = []
        for cell in row:
            cells += [" ".join(_written(cell).split())] + [""] * (int(cell.get("colspan", 1)) - 1)
        lines.append(f"| {' | '.join(cells)} |")
        if len(lines) == 1 and all(cell.tag == "th" for cell in row):
            lines.append("|" + "---|" * len(cells))
    return "\n".join(lines)
