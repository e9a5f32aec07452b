"""Settings: arguments first, then `RENVOI_*` variables, then `renvoi.toml` in the home folder."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import platformdirs

from renvoi._text.language import LANGUAGES, Lang, ambient_language

from .errors import UsageError
from .private_files import SETTINGS_FILE
from .types import Scope

# The name of the built-in writer's own model.
LOCAL_MODEL = "local"

_ON = ("on", "true", "yes", "oui", "1")
_OFF = ("off", "false", "no", "non", "0")


def _default_home() -> Path:
    return Path(os.environ.get("RENVOI_HOME") or platformdirs.user_data_dir("renvoi", False))


def _default_cache() -> Path:
    return Path(platformdirs.user_cache_dir("renvoi", False))


@dataclass(frozen=True)
class Settings:
    """Every setting, under its key in `renvoi.toml`. Its type says how its text is read.

    Keys, and URLs that may hold a password, are left out of `repr`.
    """

    home: Path = field(default_factory=_default_home)
    lang: Lang = field(default_factory=ambient_language)

    # Renvoi's own models. A folder stands in for a download.
    cache: Path = field(default_factory=_default_cache)
    reranker: Path | None = None
    embedder: Path | None = None
    checker: Path | None = None
    whisper: Path | None = None
    whisper_size: Literal["tiny", "base", "small"] = "small"
    vectors: bool = True

    # Whether `serve`, `chat` and `mcp` keep the library current. `poll` uses no notifications.
    watch: Literal["on", "poll", "off"] = "on"

    # An OpenSearch store.
    store_url: str = field(default="", repr=False)
    store_user: str = ""
    store_password: str = field(default="", repr=False)
    store_ca: str = ""

    # The language model.
    model: str = ""
    model_url: str = field(default="", repr=False)
    model_key: str = field(default="", repr=False)
    model_context: int | None = None
    model_timeout: int | None = None
    model_reminder: Literal["user", "system"] = "user"

    # The web. `scope` is where a turn looks if it does not say.
    web: bool = True
    scope: Scope = "documents"
    providers: tuple[str, ...] = ()
    contact: str = ""
    allow_hosts: tuple[str, ...] = ()
    wikipedia_url: str = field(default="https://{lang}.wikipedia.org", repr=False)
    searxng_url: str = field(default="", repr=False)
    kiwix_url: str = field(default="", repr=False)
    brave_url: str = field(default="https://api.search.brave.com", repr=False)
    brave_key: str = field(default="", repr=False)
    tavily_url: str = field(default="https://api.tavily.com", repr=False)
    tavily_key: str = field(default="", repr=False)

    # The server. `rate_limit` counts a user's requests in a minute, GETs aside.
    token: str = field(default="", repr=False)
    rate_limit: int = 120
    log: Literal["errors", "requests", "debug"] = "requests"

    def model_folder(self, name: str) -> Path | None:
        """Return the folder that was given for one of Renvoi's own models, if any."""
        folder: Path | None = getattr(self, name)
        return folder


# The home folder cannot be set in a file that is inside it.
_TYPES = {setting.name: setting.type for setting in fields(Settings) if setting.name != "home"}


def load_settings(home: str | os.PathLike[str] | None = None, **arguments: object) -> Settings:
    """Read the settings of a home folder. An argument that is None is not given."""
    folder = Path(home or _default_home()).expanduser().absolute()
    variables = {name: os.environ.get(f"RENVOI_{name.upper()}") for name in _TYPES}
    texts: dict[str, str] = {}
    for given in as_texts(read_settings_file(folder)), as_texts(variables), as_texts(arguments):
        # Whoever asks for the local model must not reach a server that was set up earlier.
        if given.get("model", "").lower() == LOCAL_MODEL:
            texts.pop("model_url", None)
        texts |= given
    return replace(parse_settings(texts), home=folder)


def parse_settings(texts: Mapping[str, str]) -> Settings:
    """Give each setting its type. A value that is not understood is a `UsageError`."""
    return Settings(**{name: _parse(name, text) for name, text in texts.items()})


def parse_language(name: str) -> Lang:
    """Read `fr` or `en`, with or without a region."""
    for lang in LANGUAGES:
        if str(name).lower().replace("_", "-").partition("-")[0] == lang:
            return lang
    raise UsageError("bad_argument", name="lang", expected="fr, en")


def is_on(text: str) -> bool:
    """Whether the text of a switch turns it on."""
    return text.lower() in _ON


def read_settings_file(home: Path) -> dict[str, object]:
    """Return what a home's `renvoi.toml` holds. An unknown key is a `UsageError`."""
    path = home / SETTINGS_FILE
    if not os.path.isfile(path):
        return {}
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UsageError("bad_settings", path=path, cause=error) from error
    for name, value in written.items():
        if name not in _TYPES or isinstance(value, dict):
            raise UsageError("bad_settings", path=path, cause=f"{name} ∉ {', '.join(_TYPES)}")
    return written


def as_texts(values: Mapping[str, object]) -> dict[str, str]:
    """Return values as variables would hold them, without the empty ones."""
    texts = {}
    for name, value in values.items():
        if isinstance(value, bool):
            texts[name] = "on" if value else "off"
        elif isinstance(value, list):
            texts[name] = ",".join(map(str, value))
        elif value is not None:
            texts[name] = str(value).strip()
    return {name: text for name, text in texts.items() if text}


def _parse(name: str, text: str) -> Any:
    kind = _TYPES[name]
    if name == "lang":
        return parse_language(text)
    if kind is bool:
        return is_on(_choice(name, text, (*_ON, *_OFF), expected="on, off"))
    if get_origin(kind) is Literal:
        return _choice(name, text, get_args(kind), expected=", ".join(get_args(kind)))
    if kind in (int, int | None):
        if not re.fullmatch(r"[0-9]{1,9}", text) or int(text) == 0:
            raise _bad_setting(name, "1, 2, 3…")
        return int(text)
    if kind in (Path, Path | None):
        return Path(text).expanduser()
    if get_origin(kind) is tuple:
        return tuple(text.replace(",", " ").split())
    return text


def _choice(name: str, text: str, choices: tuple[str, ...], expected: str) -> str:
    if text.lower() not in choices:
        raise _bad_setting(name, expected)
    return text.lower()


def _bad_setting(name: str, expected: str) -> UsageError:
    return UsageError("bad_argument", name=f"{name} (RENVOI_{name.upper()})", expected=expected)
