"""Ollama's own API, the only one through which its window can be set."""

import re
from collections.abc import AsyncGenerator
from urllib.parse import urlsplit

from .backend import TEMPERATURE, Backend, Delta, Message, first_number
from .faults import ChatError, unknown_model
from .link import Link, at, items

# Memory grows with the window, so the model's own, often 128,000 tokens, is not asked for.
_WINDOW = 8192
_MODELFILE_WINDOW = re.compile(r"^num_ctx\s+(\d{1,9})", re.MULTILINE)


class Ollama(Backend):
    async def stream(
        self, link: Link, messages: list[Message], room: int
    ) -> AsyncGenerator[Delta, None]:
        request = {
            "model": self.model,
            "messages": messages,
            "stream": True,
            # Otherwise a prompt that is too long is cut, with no word of it.
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": self.window, "num_predict": room, "temperature": TEMPERATURE},
            **self.options,
        }
        async for line in link.objects(f"{link.config.root}/api/chat", request):
            ending = str(line.get("done_reason") or "stop") if line.get("done") else ""
            text = at(line, "message", "content")
            yield Delta(str(text or ""), bool(at(line, "message", "thinking")), ending)


async def probe(link: Link) -> Ollama:
    config = link.config
    tags = await link.json(f"{config.root}/api/tags")
    models = [str(at(model, "name")) for model in items(tags, "models")]
    if not config.name and len(models) != 1:
        raise unknown_model("", models)
    model = config.name or models[0]
    try:
        shown = await link.json(f"{config.root}/api/show", {"model": model})
    except ChatError as fault:
        raise unknown_model(model, models) if fault.code == "model_unknown" else fault from None
    details = shown.get("model_info")
    lengths = details.items() if isinstance(details, dict) else ()
    trained = first_number(value for name, value in lengths if name.endswith(".context_length"))
    own = _MODELFILE_WINDOW.search(str(shown.get("parameters")))
    wanted = config.window or (int(own[1]) if own else _WINDOW)
    return Ollama(
        server="Ollama",
        model=model,
        models=models,
        window=min(wanted, trained or wanted),
        separates="thinking" in items(shown, "capabilities"),
        host_elsewhere=urlsplit(str(shown.get("remote_host") or "")).hostname or "",
        # gpt-oss cannot be told not to think.
        options={"think": "low" if at(shown, "details", "family") == "gptoss" else False},
    )
