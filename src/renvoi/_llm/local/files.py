"""Get the file of a model, once the disk and the memory are known to be enough."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

import psutil

from renvoi._models.loader import Status

from .errors import WriterError
from .origin import HubFile, Origin, Published

Report = Callable[[Status], None]

MEGABYTE = 1_000_000
# What llama.cpp needs beside the weights, mostly to remember the prompt.
_WORKING_MEMORY = 600 * MEGABYTE
_SPARE_DISK = 100 * MEGABYTE


def file_of(origin: Origin, cache: Path) -> Path:
    """Return where a model's file is, or will be."""
    if isinstance(origin, Path):
        return origin
    version = origin.revision + origin.quantisation if isinstance(origin, Published) else ""
    key = hashlib.sha256(f"{origin.name} {version}".encode()).hexdigest()[:12]
    return cache / f"writer-{key}" / "model.gguf"


def check_memory(model_size: int) -> None:
    """Raise a `WriterError` unless a model of so many bytes fits in the memory that is free."""
    needed, free = model_size + _WORKING_MEMORY, psutil.virtual_memory().available
    if needed > free:
        raise WriterError("writer_no_memory", needed=needed // MEGABYTE, free=free // MEGABYTE)


def fetch(origin: Published | HubFile, target: Path, report: Report) -> None:
    """Download a model, and convert it if need be. What an earlier try did is kept."""
    # Imported late, for the cold start.
    from filelock import FileLock

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name("lock")):
            # Another process may have fetched it meanwhile.
            if target.is_file():
                return
            if isinstance(origin, Published):
                _fetch_and_convert(origin, target, report)
            else:
                _fetch_file(origin, target, report)
    except OSError as error:
        cause = error.strerror or type(error).__name__
        raise WriterError("writer_cannot_write", path=target.parent, cause=cause) from error


def _fetch_file(origin: HubFile, target: Path, report: Report) -> None:
    from .download import describe, download, file_meant

    remote = describe(origin.repository, file_meant(origin))
    check_memory(remote.size)
    _check_disk(target.parent, remote.size)
    download(remote, target, lambda done: report(Status("downloading", done, size=remote.size)))


def _fetch_and_convert(origin: Published, target: Path, report: Report) -> None:
    from .convert import convert

    size, downloads = origin.megabytes * MEGABYTE, target.with_name("published")
    source = _in_hub_cache(origin)
    check_memory(origin.kept_megabytes * MEGABYTE)
    _check_disk(target.parent, origin.kept_megabytes * MEGABYTE + (0 if source else size))
    if source is None:
        _download_weights(origin, downloads, report)
    draft = target.with_name("draft")

    def converted(share: float) -> None:
        report(Status("preparing", round(share * size), size=size))

    convert(source or downloads, draft, origin.quantisation, converted)
    draft.replace(target)
    shutil.rmtree(downloads, ignore_errors=True)


def _download_weights(origin: Published, folder: Path, report: Report) -> None:
    from .download import describe, download

    size, finished = origin.megabytes * MEGABYTE, 0

    def received(done: int) -> None:
        report(Status("downloading", finished + done, size=size))

    folder.mkdir(exist_ok=True)
    for name in origin.files:
        received(0)
        if not (folder / name).is_file():
            download(describe(origin.name, name, origin.revision), folder / name, received)
        finished += (folder / name).stat().st_size


def _in_hub_cache(origin: Published) -> Path | None:
    """The folder of the weights, if another program has already fetched them."""
    from .download import cached

    found = [cached(origin.name, file, origin.revision) for file in origin.files]
    return found[0].parent if found[0] and all(found) else None


def _check_disk(folder: Path, size: int) -> None:
    held = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    needed, free = size - held + _SPARE_DISK, shutil.disk_usage(folder).free
    if needed > free:
        sizes = {"needed": needed // MEGABYTE, "free": free // MEGABYTE}
        raise WriterError("writer_no_disk", path=folder, **sizes)
