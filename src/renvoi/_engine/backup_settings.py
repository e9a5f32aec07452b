"""The settings that go with a backup, and those that a restore takes back.

A folder has them in its `renvoi.toml`, so that it works as a home. A cluster has them in a record.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from renvoi._core.errors import StoreError, UsageError
from renvoi._core.private_files import SETTINGS_FILE, write_private
from renvoi._core.settings import Settings, as_texts, is_on, parse_settings, read_settings_file
from renvoi._llm.config import is_ollama_cloud, model_config
from renvoi._store.copying import COPY_KIND
from renvoi._store.interface import Store

Values = dict[str, str]

_RECORD = COPY_KIND, "settings"
# The first would point a copy at its original, and an old token may have been replaced since.
_NOT_BACKED_UP = re.compile(r"store_.*|token")
# A setting that is not named here may send text elsewhere, or be a path on another machine.
_HARMLESS = ("lang", "vectors", "watch", "whisper_size", "rate_limit")
_PROVIDER = re.compile(r"providers|contact|(wikipedia|searxng|kiwix|brave|tavily)_(url|key)")
_WEB_LINE = re.compile(r"""^[ \t]*["']?web["']?[ \t]*=.*$""", re.MULTILINE)


def back_up_settings(settings: Settings, place: Path | str, backup: Store) -> None:
    """Copy the settings of the home's file to a backup.

    The web stays off even if only a variable turned it off.
    """
    written = _settings_in(settings.home)
    values = {name: text for name, text in written.items() if not _NOT_BACKED_UP.fullmatch(name)}
    if not settings.web:
        values["web"] = "off"
    if isinstance(place, Path):
        _add_to_folder(place, values)
    elif public := {name: text for name, text in values.items() if not _is_secret(name, text)}:
        backup.records.put(*_RECORD, public)


def restore_settings(home: Path, place: Path | str, backup: Store) -> list[str]:
    """Add a backup's settings to a home's own, and name those that were left out."""
    if isinstance(place, Path):
        saved = _settings_in(place)
    else:
        saved = dict(backup.records.get(*_RECORD) or {})
    _add_to_folder(home, _restorable(saved, _settings_in(home)))
    restored = _settings_in(home)
    return [name for name, text in saved.items() if restored.get(name) != text]


def _restorable(saved: Values, own: Values) -> Values:
    """Return the saved settings that a home may take back.

    Providers and a model come back as a whole, so that no key goes to another's server.
    """
    values = {name: text for name, text in saved.items() if name in _HARMLESS}
    if not _allows_web(saved):
        values["web"] = saved["web"]
    # Without its own providers, a home would search with the default ones.
    if not any(map(_PROVIDER.fullmatch, own)):
        values |= {name: text for name, text in saved.items() if _PROVIDER.fullmatch(name)}
    if _has_local_model(saved) and not any(name.startswith("model") for name in own):
        values |= {name: text for name, text in saved.items() if name.startswith("model")}
    return values


def _has_local_model(values: Values) -> bool:
    try:
        config = model_config(parse_settings(values))
    except UsageError:
        return False
    if config is None or isinstance(config.origin, Path):
        return False
    return not config.is_hosted and not is_ollama_cloud(config.name)


def _is_secret(name: str, text: str) -> bool:
    """Whether a setting holds a key or a password, which a cluster's other readers must not see."""
    return name.endswith("_key") or (name.endswith("_url") and "@" in text)


def _settings_in(folder: Path) -> Values:
    return as_texts(read_settings_file(folder))


def _allows_web(values: Mapping[str, str]) -> bool:
    return is_on(values.get("web", "on"))


def _add_to_folder(folder: Path, values: Mapping[str, str]) -> None:
    """Add settings to a folder's file.

    The folder keeps its own settings and comments, but the web is off if either says so.
    """
    path = folder / SETTINGS_FILE
    own = read_settings_file(folder)
    added = {name: text for name, text in values.items() if name not in own}
    if not _allows_web(values) and _allows_web(_settings_in(folder)):
        added["web"] = values["web"]
    if not added:
        return
    try:
        text = path.read_text(encoding="utf-8-sig") + "\n" if path.exists() else ""
        if "web" in added:
            text = _WEB_LINE.sub("", text)
        for name, value in added.items():
            text += f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        write_private(path, text)
    except OSError as error:
        raise StoreError("store_unavailable", path=path, cause=error) from error
