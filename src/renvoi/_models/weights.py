"""Fetch the reranker once, convert it, and find it offline afterwards."""

import hashlib
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from .._errors import ModelError
from .._settings import Settings
from .._text.language import Lang, Wording

if TYPE_CHECKING:
    from .reranker import Reranker

REPOSITORY = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISION = "1427fd652930e4ba29e8149678df786c240d8825"
DOWNLOAD_MB = 476

_CONFIG, _VOCABULARY, _WEIGHTS = _FILES = (
    "config.json",
    "sentencepiece.bpe.model",
    "model.safetensors",
)
_CONVERTED = "model.onnx"
# Raise this when the graph changes, so that older conversions are not reused.
_CONVERSION = 1

_DOWNLOADING = Wording(
    "Téléchargement du modèle de classement {name} ({size} Mo, une seule fois)…",
    "Downloading the ranking model {name} ({size} MB, only once)…",
)


def is_prepared(settings: Settings) -> bool:
    try:
        return (_folder(settings) / _CONVERTED).is_file()
    except OSError:
        return False


def load_reranker(settings: Settings, lang: Lang) -> "Reranker":
    # The hub client, the converter and the runtime each raise types of their own.
    try:
        from .reranker import Reranker

        folder = _folder(settings)
        if is_prepared(settings):
            try:
                return Reranker(folder / _CONVERTED, folder / _VOCABULARY)
            except Exception:
                (folder / _CONVERTED).unlink(missing_ok=True)
        _prepare(folder, settings.reranker, lang)
        return Reranker(folder / _CONVERTED, folder / _VOCABULARY)
    except Exception as error:
        cause = error if isinstance(error, FileNotFoundError) and error.errno else None
        raise ModelError("reranker_unavailable", cause=cause or type(error).__name__) from error


def _folder(settings: Settings) -> Path:
    origin = REVISION
    if settings.reranker:
        weights = (settings.reranker / _WEIGHTS).resolve()
        origin = hashlib.sha256(repr((weights, weights.stat().st_mtime_ns)).encode()).hexdigest()
    return settings.cache / f"reranker-{origin[:12]}-{_CONVERSION}"


def _prepare(folder: Path, local: Path | None, lang: Lang) -> None:
    from .graph import convert

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if (folder / _CONVERTED).is_file():
            return
        source = local or _download(lang)
        shutil.copyfile(source / _VOCABULARY, folder / _VOCABULARY)
        # The model gets its name last, so that an interrupted run leaves nothing that looks whole.
        draft = folder / "draft"
        convert(source / _CONFIG, source / _WEIGHTS, draft)
        draft.replace(folder / _CONVERTED)


def _download(lang: Lang) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(REPOSITORY, _WEIGHTS, revision=REVISION), str):
        print(_DOWNLOADING(lang, name=REPOSITORY, size=DOWNLOAD_MB), file=sys.stderr)
    paths = [hf_hub_download(REPOSITORY, name, revision=REVISION, token=False) for name in _FILES]
    return Path(paths[0]).parent
