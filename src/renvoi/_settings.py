"""Settings: arguments first, then `RENVOI_*` variables, then `renvoi.toml` in the home folder."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ._errors import UsageError
from ._text.language import LANGUAGES, Lang, ambient_language

_MODELS = ("reranker", "checker")
_NAMES = ("lang", "cache", *_MODELS)


@dataclass(frozen=True)
class Settings:
    """`models` gives the folder of each model that is not to be downloaded."""

    home: Path
    lang: Lang
    cache: Path
    models: dict[str, Path]


def load_settings(home: str | os.PathLike[str] | None = None) -> Settings:
    chosen = home or os.environ.get("RENVOI_HOME") or platformdirs.user_data_dir("renvoi", False)
    folder = Path(chosen).expanduser().absolute()
    written = _read(folder / "renvoi.toml")
    lang, cache, *folders = (
        os.environ.get(f"RENVOI_{name.upper()}") or written.get(name) for name in _NAMES
    )
    return Settings(
        home=folder,
        lang=parse_language(lang) if lang else ambient_language(),
        cache=Path(cache or platformdirs.user_cache_dir("renvoi", False)).expanduser(),
        models={name: Path(f).expanduser() for name, f in zip(_MODELS, folders, strict=True) if f},
    )


def parse_language(name: str) -> Lang:
    """Read `fr` or `en`, with or without a region."""
    for lang in LANGUAGES:
        if str(name).lower().replace("_", "-").partition("-")[0] == lang:
            return lang
    raise UsageError("bad_argument", name="lang", expected="fr, en")


def _read(path: Path) -> dict[str, str]:
    if not os.path.isfile(path):
        return {}
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError("bad_settings", path=path, cause=error) from error
    for name, value in written.items():
        if name not in _NAMES or not isinstance(value, str):
            expected = ", ".join(f'{known} = "…"' for known in _NAMES)
            raise UsageError("bad_settings", path=path, cause=f"{name} ≠ {expected}")
    return written
