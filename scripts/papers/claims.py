"""The ways in which a library's claims are put to the checker."""

from scripts.evaluate.data import Row
from scripts.papers.libraries import Library
from scripts.papers.pasted import aligned, markdown_of

# Against the claim's own documents, against the whole library, and pasted in two ways.
WAYS = ("documents", "library", "markdown", "aligned")


def arguments_for(library: Library, row: Row, way: str) -> Row:
    """Return the `within` or the `sources` that `Engine.verify` takes for a claim."""
    if way == "library":
        return {"within": None}
    if way == "documents":
        return {"within": [library.files() / name for name in row["documents"]]}
    texts = [markdown_of(library.folder, name) for name in row["documents"]]
    return {"sources": [{"text": aligned(text) if way == "aligned" else text} for text in texts]}
