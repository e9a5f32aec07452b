"""What a host's name says of where it is."""

import re

_LOCAL_NAME = re.compile(r"[^.]*|.*\.(?:localhost|local|internal|lan|home\.arpa)")


def is_local_name(host: str) -> bool:
    """Whether it can only be that of this machine or of its network."""
    return bool(_LOCAL_NAME.fullmatch(host))
