"""10³ must not become 103."""

import re

_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")


def raised(text: str) -> str:
    """A raised number in its own characters; the letters of « 1er » read well as they are."""
    return text.translate(_RAISED) if re.fullmatch(r"\s*+[-+−]?\d++\s*+", text) else text
