"""Remember what the user has been told, for the notices that come only once."""

import hashlib
from contextlib import suppress
from pathlib import Path


def first_time(home: Path, key: str) -> bool:
    """True the first time that a key is given for a home, or if that cannot be recorded."""
    mark = home / "told" / hashlib.sha256(key.encode()).hexdigest()[:16]
    if mark.exists():
        return False
    with suppress(OSError):
        mark.parent.mkdir(exist_ok=True)
        mark.touch()
    return True
