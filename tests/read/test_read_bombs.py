import json
import os
import subprocess
import sys

import bombs
import pytest
from bombs import holding, mail, open_document

# The workers inherit the caps. One that meets either dies, which is no refusal.
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]) * 10**6,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import renvoi
report = renvoi.Engine(sys.argv[1] + "/.home", web=False).add(sys.argv[1])
print(json.dumps({failure.path: [failure.code, failure.message] for failure in report.failed}))
"""
XML = ["docx", "xlsx", "pptx", "odt", "ods"]


def failures(folder, files, megabytes=600):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    settings = {"RENVOI_VECTORS": "off", "RENVOI_LANG": "en", "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED, folder, str(megabytes)]
    failed = json.loads(subprocess.check_output(command, env=os.environ | settings))
    return {os.path.basename(path): failure for path, failure in failed.items()}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    deep = "<a>" * 200_000 + "</a>" * 200_000
    parts = "".join(f"Content-Type: multipart/mixed; boundary={n}x\n\n--{n}x\n" for n in range(900))
    files = {
        **{
            f"{kind}.{s}": data for s in bombs.ARCHIVES for kind, data in bombs.zip_bombs(s).items()
        },
        **{f"deep.{suffix}": holding(suffix, deep) for suffix in XML},
        **{f"laughs.{suffix}": holding(suffix, bombs.laughs()) for suffix in XML},
        "deep.epub": holding("epub", "<div>" * 200_000),
        "deep.html": "<div>" * 200_000,
        "deep.md": ">" * 200_000,
        "deep.eml": mail("<div>" * 200_000, "text/html"),
        "parts.eml": parts + "\nmot" * 200_000,
        "mails.eml": mail("", "message/rfc822") * 900 + mail("mot\n" * 200_000),
        "header.eml": "Subject: " + "=?utf-8?q?a?= b " * 100_000,
        "lines.md": "a\n\n" * 1_000_001,
        "pages.pdf": bombs.endless_pages(),
        "repeated.ods": open_document(
            "spreadsheet",
            '<b:table><b:table-row b:number-rows-repeated="999999999"><b:table-cell '
            'b:number-columns-repeated="999999999" o:value="1"/></b:table-row></b:table>',
        ),
    }
    return failures(tmp_path_factory.mktemp("bombs"), files)


@pytest.mark.parametrize(
    ("kind", "suffixes", "code", "named"),
    [
        ("honest", bombs.ARCHIVES, "file_too_large", "500 MB unzipped"),
        ("lying", bombs.ARCHIVES, "broken_file", "CRC"),
        ("lying-by-one", bombs.ARCHIVES, "broken_file", "larger than it states"),
        ("bzip2", bombs.ARCHIVES, "broken_file", "Deflate"),
        ("deep", [*bombs.ARCHIVES, "html", "md", "eml"], "too_nested", "250 levels"),
        ("laughs", XML, "file_too_large", "XML entities"),
        ("parts", ["eml"], "too_nested", "50 levels"),
        ("mails", ["eml"], "too_nested", "50 levels"),
        ("header", ["eml"], "file_too_large", "100,000 characters a header"),
        ("lines", ["md"], "file_too_large", "2,000,000 lines"),
        ("pages", ["pdf"], "file_too_large", "10,000 pages"),
        ("repeated", ["ods"], "file_too_large", "2,000,000 cells"),
    ],
)
def test_a_bomb_is_refused_under_a_cap(refusals, kind, suffixes, code, named):
    for suffix in suffixes:
        found, message = refusals[f"{kind}.{suffix}"]
        assert (found, named in message) == (code, True), f"{suffix}: {message}"


def test_a_pdf_whose_streams_unpack_to_18_gigabytes_is_stopped_at_one(folder):
    [(code, message)] = failures(folder, {"a.pdf": bombs.stream_bomb()}, megabytes=4000).values()
    assert code == "file_too_large"
    assert "1,000 MB of memory" in message


def test_wide_and_long_files_are_read_under_the_same_cap(folder):
    """Each would pass a cap if its cost grew as the square of its size."""
    headings = (f'<t:h t:outline-level="{n}">{"mot " * 9}</t:h><t:p>mot</t:p>' for n in range(9000))
    held = '<b:table-cell b:number-rows-spanned="999999" o:value="1"/>' * 9000
    members, part = bombs.ARCHIVES["pptx"]
    row = "<a:tr><a:tc><a:p><a:r><a:t>mot</a:t></a:r></a:p></a:tc></a:tr>"
    table = (
        "<p:graphicFrame><p:nvGraphicFramePr/><a:graphic><a:graphicData uri='http://schemas."
        f"openxmlformats.org/drawingml/2006/table'><a:tbl>{row * 9000}</a:tbl></a:graphicData>"
        "</a:graphic></p:graphicFrame></p:spTree>"
    )
    files = {
        "names.csv": f"a;{'x' * 50_000}\n" + "a;1\n" * 5000,
        "anchors.html": "<h1>a" + "<a id=a name=b></a><span id=c></span>" * 60_000,
        "lists.html": "<ul><li>" * 120 + "<a href=a>a</a>bb" * 30_000,
        "references.md": f"[a]: {'b' * 200_000}\n\n" + "[a] " * 5000,
        "levels.odt": open_document("text", "".join(headings)),
        "merges.ods": open_document(
            "spreadsheet",
            f"<b:table><b:table-row>{held}</b:table-row>{'<b:table-row/>' * 40_000}</b:table>",
        ),
        "rows.pptx": holding("pptx", members[part].decode().replace("</p:spTree>", table)),
    }
    assert failures(folder, files) == {}
