"""Word documents, notes and text boxes included."""

import mammoth

from .files import checked_archive
from .html import add_markup
from .outline import Outline

_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='heading {n}'] => h{n + 1}:fresh" for n in range(1, 6)),
        "p[style-name^='List'] => ul > li:fresh",
        "p[style-name^='toc'] => !",
        "p[style-name='HTML Preformatted'] => pre:separator('\\n')",
    ]
)


def read(data: bytes, outline: Outline) -> None:
    converted = mammoth.convert_to_html(
        checked_archive(data),
        style_map=_STYLES,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
    )
    # An arrow leads back from each note to its call.
    add_markup(converted.value.replace(">↑</a>", "></a>"), outline, anchors=False)
    outline.name_after_first_heading()
