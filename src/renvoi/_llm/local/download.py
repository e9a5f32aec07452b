"""Fetch a large file from the hub. Its client starts again from nothing if a program was cut."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import httpx2
import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

from renvoi._models.weights import hub_token
from renvoi._text.language import Bilingual

from .errors import WriterError
from .origin import HubFile

_SILENCE_S = 60
_MAX_LISTED = 12
_DAMAGED = Bilingual("fichier altéré", "damaged file")


class Remote(NamedTuple):
    """A file of the hub. `etag` is the SHA-256 of a large one."""

    url: str
    size: int
    etag: str


def describe(repository: str, file: str, revision: str | None = None) -> Remote:
    """Ask the hub about a file, without fetching it."""
    url = hub.hf_hub_url(repository, file, revision=revision)
    with _failures(repository):
        found = hub.get_hf_file_metadata(url, token=hub_token(), timeout=_SILENCE_S)
    return Remote(url, found.size or 0, found.etag or "")


def cached(repository: str, file: str, revision: str) -> Path | None:
    """Return a file's copy in the hub client's own cache, if it has one."""
    found = hub.try_to_load_from_cache(repository, file, revision=revision)
    return Path(found) if isinstance(found, str) else None


def file_meant(origin: HubFile) -> str:
    """Return the name of the one GGUF file that a repository, or its tag, stands for."""
    if origin.file:
        return origin.file
    with _failures(origin.repository):
        listed = hub.model_info(origin.repository, token=hub_token(), timeout=_SILENCE_S).siblings
    files = [entry.rfilename for entry in listed or [] if entry.rfilename.endswith(".gguf")]
    tagged = [file for file in files if file.lower().endswith(f"{origin.tag.lower()}.gguf")]
    if len(tagged) != 1:
        known = ", ".join((tagged or files)[:_MAX_LISTED]) or Bilingual("(aucun)", "(none)")
        raise WriterError("writer_which_file", name=origin.name, known=known)
    return tagged[0]


def download(remote: Remote, target: Path, progress: Callable[[int], None]) -> None:
    """Fetch what a file still lacks. `progress` is told the bytes that it holds."""
    version = hashlib.sha256(remote.etag.encode()).hexdigest()[:12]
    part = target.with_name(f"{target.name}.{version}.part")
    part.touch()
    if part.stat().st_size < remote.size:
        with _failures(target.name):
            _append(remote, part, progress)
    if part.stat().st_size < remote.size:
        raise WriterError("writer_download", name=target.name, cause=_DAMAGED)
    if not _is_whole(remote, part):
        part.unlink()
        raise WriterError("writer_download", name=target.name, cause=_DAMAGED)
    part.replace(target)


def _append(remote: Remote, part: Path, progress: Callable[[int], None]) -> None:
    headers = {"Range": f"bytes={part.stat().st_size}-", "Accept-Encoding": "identity"}
    if token := hub_token():
        headers["Authorization"] = f"Bearer {token}"
    request = hub.get_session().stream(
        "GET", remote.url, headers=headers, timeout=_SILENCE_S, follow_redirects=True
    )
    with request as reply:
        reply.raise_for_status()
        # A server that cannot resume sends the whole file.
        with part.open("ab" if reply.status_code == 206 else "wb") as file:
            for chunk in reply.iter_bytes():
                file.write(chunk)
                progress(file.tell())
                if file.tell() > remote.size:
                    return


def _is_whole(remote: Remote, part: Path) -> bool:
    if not re.fullmatch(r"[0-9a-f]{64}", remote.etag):
        return part.stat().st_size == remote.size
    with part.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == remote.etag


@contextmanager
def _failures(name: str) -> Iterator[None]:
    try:
        yield
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        cause = f"HTTP {error.response.status_code}"
        raise WriterError("writer_download", name=name, cause=cause) from None
    except (httpx2.HTTPError, OfflineModeIsEnabled, ValueError) as error:
        raise WriterError("writer_download", name=name, cause=type(error).__name__) from None
