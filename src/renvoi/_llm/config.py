"""Which model to use, and how, as the settings say."""

import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from renvoi._core.errors import UsageError
from renvoi._core.host import is_local_name
from renvoi._core.settings import Settings

from .local.origin import Origin, origin_of

SMALLEST_WINDOW = 2048

_PASTED_ROUTE = re.compile(r"(?:/chat/completions|/api/chat|/api)?/*$")
_VERSIONED = re.compile(r"/v\d")
_OLLAMA_CLOUD = re.compile(r":(?:[^:/]*-)?cloud$", re.IGNORECASE)
_URL_FORM = "http://HOST:PORT/v1 (OpenAI, llama.cpp, vLLM, LM Studio), http://HOST:11434 (Ollama)"


@dataclass(frozen=True)
class ModelConfig:
    """A language model and its server.

    With no `name`, the server must have one model only. `timeout` is in seconds. A model with an
    `origin` is run by Renvoi itself, and may be reached through a `socket`.
    """

    url: str
    name: str
    key: str = field(repr=False)
    window: int | None
    timeout: int | None
    late_system_message: bool
    origin: Origin | None = None
    socket: str = ""

    @property
    def is_ollama(self) -> bool:
        """Whether the URL is that of Ollama's own API, which has no version in its path."""
        return not _VERSIONED.search(urlsplit(self.url).path)

    @property
    def root(self) -> str:
        """The URL without its final `/v1`."""
        return self.url.removesuffix("/v1")

    @property
    def host(self) -> str:
        """The server's host name."""
        return urlsplit(self.url).hostname or ""

    @property
    def is_hosted(self) -> bool:
        """Whether the server is beyond this machine and its network."""
        try:
            return ipaddress.ip_address(self.host).is_global
        except ValueError:
            return not is_local_name(self.host)


def is_ollama_cloud(model: str) -> bool:
    """Whether a name is that of a model that Ollama runs on its makers' servers."""
    return bool(_OLLAMA_CLOUD.search(model))


def model_config(settings: Settings) -> ModelConfig | None:
    """Return the language model that the settings name, or None if they name none."""
    if not (settings.model or settings.model_url):
        return None
    origin = None if settings.model_url else origin_of(settings.model)
    if not (settings.model_url or origin):
        raise UsageError("model_without_url")
    if not re.fullmatch(r"[ -~]*", settings.model_key):
        raise UsageError("bad_argument", name="model_key", expected="ASCII")
    if settings.model_context and settings.model_context < SMALLEST_WINDOW:
        expected = f"{SMALLEST_WINDOW}, {SMALLEST_WINDOW + 1}…"
        raise UsageError("bad_argument", name="model_context", expected=expected)
    return ModelConfig(
        url=_base_url(settings.model_url or "localhost/v1"),
        name=settings.model,
        key=settings.model_key,
        window=settings.model_context,
        timeout=settings.model_timeout,
        late_system_message=settings.model_reminder == "system",
        origin=origin,
    )


def _base_url(given: str) -> str:
    """Return the base URL of a server. It has no password and no query, so is safe to show."""
    try:
        parts = urlsplit(given if "://" in given else f"http://{given}")
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"[@?#\s]", given) or not given.isprintable():
        raise UsageError("bad_argument", name="model_url", expected=_URL_FORM)
    return f"{parts.scheme}://{parts.netloc}{_PASTED_ROUTE.sub('', parts.path, count=1)}"
