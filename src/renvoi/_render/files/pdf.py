"""Answers as a PDF, typeset by Typst.

The text goes to `template.typ` as JSON, and is never read as Typst's markup.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import typst

from renvoi._core.types import Answer

from .blocks import document_of, document_title

_TEMPLATE = Path(__file__).with_name("template.typ")


def write(answers: Sequence[Answer], title: str) -> bytes:
    """Return a PDF file. The system's fonts draw the scripts that the bundled ones lack."""
    document = {
        "title": document_title(answers, title),
        "lang": answers[0].lang,
        "blocks": [asdict(block) for block in document_of(answers, title)],
    }
    inputs = {"document": json.dumps(document)}
    content = typst.compile(str(_TEMPLATE), sys_inputs=inputs)
    assert isinstance(content, bytes)  # only pictures come as a list
    return content
