"""Turn the sources of a library of papers into the files that people really have.

data/papers/README.md says what each name of a source becomes. It needs LibreOffice and Chromium.
"""

import argparse
import csv
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from datetime import date
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pypdfium2
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

_OFFICE_FILTERS = {".pdf": "writer_pdf_Export", ".docx": "MS Word 2007 XML", ".odt": "writer8"}
_SCAN_DPI = 200


def build(library: Path, target: Path) -> Path:
    """Write a library's files into `target`, unless they are there, and return that folder."""
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        built = Path(scratch, "built")
        _build_all(library / "src", built, Path(scratch))
        built.rename(target)
    return target


def _build_all(sources: Path, built: Path, scratch: Path) -> None:
    for_office, for_browser = {}, {}
    for source in sorted(path for path in sources.rglob("*") if path.is_file()):
        copy = built / source.relative_to(sources)
        copy.parent.mkdir(parents=True, exist_ok=True)
        inner = copy.with_suffix("")
        if source.suffix == ".md" and inner.suffix in _OFFICE_FILTERS:
            for_office[source] = inner
        elif source.suffix == ".html" and inner.suffix in (".pdf", ".scan"):
            for_browser[source] = inner.with_suffix(".pdf")
        elif source.name.endswith(".xlsx.csv"):
            _write_workbook(source, inner)
        elif source.suffix == ".eml":
            _write_mail(source, copy)
        else:
            shutil.copyfile(source, copy)
    _convert_with_office(for_office, scratch)
    if for_browser:
        _print_with_browser(for_browser)


def _convert_with_office(targets: dict[Path, Path], scratch: Path) -> None:
    markdown = MarkdownIt().enable("table")
    pages_by_format = defaultdict(dict)
    for number, (source, target) in enumerate(targets.items()):
        html = markdown.render(source.read_text("utf-8"))
        html = html.replace("<table>", '<table width="100%" border="1" cellspacing="0">')
        page = scratch / f"{number}.html"
        page.write_text(f'<html><head><meta charset="utf-8"></head><body>{html}</body>', "utf-8")
        pages_by_format[target.suffix][page] = target
    for suffix, pages in pages_by_format.items():
        command = ["soffice", f"-env:UserInstallation={(scratch / 'profile').resolve().as_uri()}"]
        command += ["--headless", "--infilter=HTML (StarWriter)"]
        command += ["--convert-to", f"{suffix[1:]}:{_OFFICE_FILTERS[suffix]}"]
        command += ["--outdir", scratch, *pages]
        subprocess.run(command, check=True, capture_output=True)
        for page, target in pages.items():
            page.with_suffix(suffix).rename(target)


def _print_with_browser(targets: dict[Path, Path]) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for source, target in targets.items():
            page.set_content(source.read_text("utf-8"))
            pdf = page.pdf(format="A4", print_background=True, prefer_css_page_size=True)
            if source.name.endswith(".scan.html"):
                _write_scan(pdf, target)
            else:
                target.write_bytes(pdf)


def _write_scan(pdf: bytes, target: Path) -> None:
    first, *others = (
        page.render(scale=_SCAN_DPI / 72, grayscale=True).to_pil()
        for page in pypdfium2.PdfDocument(pdf)
    )
    first.save(target, save_all=True, append_images=others, resolution=_SCAN_DPI)


def _write_workbook(source: Path, target: Path) -> None:
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for number, row in enumerate(csv.reader(source.read_text("utf-8").splitlines(), delimiter=";")):
        if row and row[0].startswith("## "):
            if number:
                sheet = workbook.create_sheet()
            sheet.title = row[0].removeprefix("## ")
            continue
        sheet.append([_typed(text) for text in row])
    for sheet in workbook:
        for cell in (cell for row in sheet for cell in row):
            if isinstance(cell.value, date):
                cell.number_format = "DD/MM/YYYY"
            elif isinstance(cell.value, float):
                cell.number_format = "#,##0.00"
    workbook.save(target)


def _typed(text: str) -> date | float | int | str | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    if re.fullmatch(r"-?\d+\.\d+", text):
        return float(text)
    if re.fullmatch(r"-?(0|[1-9]\d{0,8})", text):
        return int(text)
    return text or None


def _write_mail(source: Path, target: Path) -> None:
    headers, _, body = source.read_text("utf-8").partition("\n\n")
    mail = EmailMessage()
    for name, value in re.findall(r"^([\w-]+): (.*)$", headers, re.MULTILINE):
        if not name.lower().startswith(("content-", "mime-")):
            mail[name] = value
    mail.set_content(body)
    target.write_bytes(mail.as_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="a folder of data/papers")
    parser.add_argument("target", type=Path, help="the folder to create")
    arguments = parser.parse_args()
    build(arguments.library, arguments.target)


if __name__ == "__main__":
    main()
