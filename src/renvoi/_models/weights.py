"""Fetch a model once, convert it, and find it offline afterwards."""

import hashlib
import importlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from renvoi._core.errors import ModelError
from renvoi._core.settings import Settings
from renvoi._text.language import Bilingual, Lang

Model = TypeVar("Model", covariant=True)
# Called with the bytes downloaded so far, then with None when the conversion starts.
Progress = Callable[[int | None], None]

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"
# Raise this when what a graph computes changes, so that older conversions are not reused.
_CONVERSION = 1

_DOWNLOADING = Bilingual(
    "Téléchargement du {role} {name} ({size} Mo, une seule fois)…",
    "Downloading the {role} {name} ({size} MB, only once)…",
)
_CANNOT_OPEN = Bilingual(
    "Le {role} est téléchargé, mais ne s'ouvre pas ({cause}) : Renvoi s'en passe s'il le peut. "
    "Libérez de la mémoire, ou vérifiez les droits sur {path}.",
    "The {role} is downloaded, but does not open ({cause}), so Renvoi does without it if it can. "
    "Free some memory, or check the permissions of {path}.",
)
# The runtimes tell a lack of memory or of rights in their messages alone.
_NO_MEMORY_OR_RIGHTS = re.compile(
    r"bad.alloc|allocate|out of memory|permission denied|access is denied|error number (?:12|13)\b",
    re.IGNORECASE,
)


class OpeningError(ModelError):
    """A model that is on disk cannot be loaded, which a download would not mend."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        f"{name}_unavailable": _CANNOT_OPEN
        for name in ("reranker", "embedder", "checker", "whisper")
    }


@dataclass(frozen=True)
class Weights(Generic[Model]):
    """A published model. `name` is also that of the setting that can give its folder.

    `graph` names the module that converts it. `opens` takes the converted file and the vocabulary.
    """

    name: str
    role: Bilingual
    repository: str
    revision: str
    megabytes: int
    vocabulary: str
    graph: str
    opens: Callable[[Path, Path], Model]
    converted: str = "model.onnx"

    @property
    def files(self) -> tuple[str, ...]:
        """The names of the files to download."""
        return _CONFIG, self.vocabulary, _WEIGHTS

    def is_at_hand(self, settings: Settings) -> bool:
        """Whether it can be loaded, or fail to, with no download."""
        return settings.model_folder(self.name) is not None or os.path.isfile(
            self.folder(settings) / self.converted
        )

    def load(self, settings: Settings, lang: Lang, progress: Progress = lambda _: None) -> Model:
        """Open the model. One that is missing or seems damaged is fetched and converted first."""
        # The hub client, the converter and the runtime each raise types of their own.
        try:
            folder = self.folder(settings)
            if stamp := self._stamp(folder):
                try:
                    return self._open(folder)
                except OpeningError as error:
                    if not _may_be_damage(error.__cause__):
                        raise
            self._prepare(folder, settings.model_folder(self.name), stamp, lang, progress)
            return self._open(folder)
        except OpeningError:
            raise
        except Exception as error:
            raise ModelError(f"{self.name}_unavailable", cause=_cause(error)) from error

    def folder(self, settings: Settings) -> Path:
        """Return the folder of the cache that holds the converted model."""
        origin = self.revision
        if local := settings.model_folder(self.name):
            file = (local / _WEIGHTS).resolve()
            origin = hashlib.sha256(repr((file, file.stat().st_mtime_ns)).encode()).hexdigest()
        return settings.cache / f"{self.name}-{origin[:12]}-{_CONVERSION}"

    def _open(self, folder: Path) -> Model:
        try:
            return self.opens(folder / self.converted, folder / self.vocabulary)
        except Exception as error:
            details = {"role": self.role, "cause": _cause(error), "path": folder}
            raise OpeningError(f"{self.name}_unavailable", **details) from error

    def _stamp(self, folder: Path) -> int | None:
        """When the converted model was written, if there is one."""
        try:
            return (folder / self.converted).stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def _prepare(
        self, folder: Path, local: Path | None, stamp: int | None, lang: Lang, progress: Progress
    ) -> None:
        # Imported late, for the cold start: only a conversion needs them.
        from filelock import FileLock
        from safetensors import safe_open

        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            # Another process may have converted it meanwhile.
            if self._stamp(folder) not in (None, stamp):
                return
            source = local or self._download(lang, progress)
            progress(None)
            (folder / self.converted).unlink(missing_ok=True)
            shutil.copyfile(source / self.vocabulary, folder / self.vocabulary)
            config = json.loads((source / _CONFIG).read_text(encoding="utf-8"))
            # The model gets its name last, so an interrupted run leaves nothing that looks whole.
            draft = folder / "draft"
            with safe_open(source / _WEIGHTS, framework="numpy") as tensors:
                converter = importlib.import_module(self.graph, __package__)
                converter.Encoder(tensors, config).save(draft)
            draft.replace(folder / self.converted)

    def _download(self, lang: Lang, progress: Progress) -> Path:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        # Imported late, for the cold start, and since it reads that variable on import.
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        name, revision = self.repository, self.revision
        if not isinstance(try_to_load_from_cache(name, _WEIGHTS, revision=revision), str):
            role = self.role(lang)
            print(_DOWNLOADING(lang, role=role, name=name, size=self.megabytes), file=sys.stderr)
        token, finished = hub_token(), 0
        progress(finished)
        for file in self.files:
            bar = _reporting_bar(progress, finished)
            path = Path(hf_hub_download(name, file, revision=revision, token=token, tqdm_class=bar))
            finished += path.stat().st_size
        return path.parent


def hub_token() -> str | bool:
    """The models are public, so only a mirror may need a token, and only one given for it."""
    return (os.environ.get("HF_ENDPOINT") and os.environ.get("HF_TOKEN")) or False


def _may_be_damage(error: BaseException | None) -> bool:
    if isinstance(error, MemoryError | PermissionError | ImportError):
        return False
    return not _NO_MEMORY_OR_RIGHTS.search(str(error))


def _cause(error: Exception) -> object:
    return error if isinstance(error, OSError) and error.errno else type(error).__name__


def _reporting_bar(progress: Progress, before: int) -> type[Any]:
    """The hub's own bar for one file, which also reports, even where it is not drawn."""
    # Imported late, for the cold start.
    from huggingface_hub.utils.tqdm import tqdm

    # A download may have two bars, for the bytes received and for those written.
    counts: dict[int, int] = {}

    class Bar(tqdm):
        """A progress bar that also calls `progress`."""

        def update(self, n: float | None = 1) -> None:
            counts[id(self)] = counts.get(id(self), int(self.n)) + int(n or 0)
            progress(before + max(counts.values()))
            super().update(n or 0)

    return Bar
