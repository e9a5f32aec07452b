"""HTTP to a model's server. Whatever fails comes out as a `ChatError`."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2

from renvoi._text.language import Bilingual

from .config import ModelConfig
from .errors import ChatError, fault_of

CONNECT_S = 5
PROBE_S = 15
_MAX_MESSAGE_LENGTH = 8_000_000
_BAD_PROXY = Bilingual(
    "le proxy de ALL_PROXY, HTTPS_PROXY ou HTTP_PROXY est inutilisable : il doit être en http, "
    "https ou socks5",
    "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used: it must be http, https or "
    "socks5",
)


class ModelHttpClient:
    """The connections of one turn to a model's server."""

    def __init__(self, config: ModelConfig) -> None:
        self.config = config
        through_socket: dict[str, Any] = {}
        if config.socket:
            through_socket["transport"] = httpx2.AsyncHTTPTransport(uds=config.socket, verify=False)
        try:
            self._client = httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {config.key}"} if config.key else {},
                timeout=httpx2.Timeout(None, connect=CONNECT_S),
                # Passages meant for a local model must not go through a proxy.
                trust_env=config.is_hosted,
                **through_socket,
            )
        except (ImportError, ValueError, httpx2.InvalidURL):
            # The error may quote the proxy's password.
            raise ChatError("model_unreachable", url=config.url, cause=_BAD_PROXY) from None

    async def aclose(self) -> None:
        """Close the connections."""
        await self._client.aclose()

    async def json(self, url: str, body: object = None, seconds: int = 0) -> dict[str, Any]:
        """Return the JSON object at a URL: by GET, or by POST if there is a `body`."""
        seconds = seconds or PROBE_S
        try:
            async with asyncio.timeout(seconds), self._reply(url, body) as reply:
                return self._object(await _read_body(reply))
        except TimeoutError:
            raise ChatError("model_stalled", seconds=seconds) from None

    async def optional_json(self, url: str, body: object = None) -> dict[str, Any]:
        """Return the JSON object at a URL, or an empty one if the server lacks that route."""
        try:
            return await self.json(url, body)
        except ChatError as fault:
            if fault.code in ("model_unreachable", "model_stalled"):
                raise
            return {}

    async def objects(self, url: str, body: object) -> AsyncGenerator[dict[str, Any], None]:
        """The objects of a stream, sent as events or as lines."""
        async with self._reply(url, body) as reply:
            if "event-stream" in reply.headers.get("content-type", ""):
                lines = (event.data async for event in httpx2.EventSource(reply))
            else:
                lines = (line.removeprefix("data:") async for line in _lines(reply))
            async for line in lines:
                if line.strip() == "[DONE]":
                    return
                if line.strip():
                    yield self._object(line)

    @asynccontextmanager
    async def _reply(self, url: str, body: object) -> AsyncIterator[httpx2.Response]:
        config = self.config
        # The errors of the client hold the request, and so the key: none is chained.
        try:
            async with self._client.stream("POST" if body else "GET", url, json=body) as reply:
                if not reply.is_success:
                    wait = reply.headers.get("retry-after", "")
                    said = await _read_body(reply)
                    raise fault_of(reply.status_code, said, config.key, config.url, wait)
                yield reply
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError) as error:
            cause = Bilingual("connexion impossible", str(error) or type(error).__name__)
            raise ChatError("model_unreachable", url=config.url, cause=cause) from None
        except httpx2.InvalidURL:
            raise ChatError("model_wrong_url", url=config.url) from None
        except httpx2.HTTPError:
            raise ChatError("model_cut") from None

    def _object(self, text: str) -> dict[str, Any]:
        try:
            found = json.loads(text)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            is_cut = text.lstrip().startswith("{")
            raise ChatError("model_cut" if is_cut else "model_wrong_url", url=self.config.url)
        if found.get("error") or found.get("object") == "error":
            raise fault_of(200, text, self.config.key, self.config.url)
        return found


async def _lines(reply: httpx2.Response) -> AsyncIterator[str]:
    """Yield the lines of a reply.

    `aiter_lines` would also cut at U+0085 and U+2028, which JSON may hold as they are.
    """
    rest = ""
    async for chunk in reply.aiter_text():
        *whole, rest = (rest + chunk).split("\n")
        for line in whole:
            yield line
        if len(rest) > _MAX_MESSAGE_LENGTH:
            break
    yield rest


async def _read_body(reply: httpx2.Response) -> str:
    text = ""
    async for chunk in reply.aiter_text():
        text += chunk
        if len(text) > _MAX_MESSAGE_LENGTH:
            break
    return text


def at(data: Any, *path: str | int) -> Any:
    """What some JSON holds at a path, or None if it has another shape."""
    for step in path:
        try:
            data = data[step]
        except (KeyError, IndexError, TypeError):
            return None
    return data


def items(data: Any, *path: str | int) -> list[Any]:
    """Return the list that some JSON holds at a path, or an empty one if it has another shape."""
    found = at(data, *path)
    return found if isinstance(found, list) else []
