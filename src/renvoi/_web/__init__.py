"""The web: providers, a guarded fetcher, and pages read into the same passages as documents."""

from collections.abc import Mapping


def is_on(values: Mapping[str, str]) -> bool:
    """Whether the settings allow the web. A value that is not understood forbids it."""
    return values.get("web", "on").lower() in ("on", "true", "yes", "oui", "1")
