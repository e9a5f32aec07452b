"""Ollama's own API, the only one through which its window can be set."""

import re
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from .backend import TEMPERATURE, Backend, Delta, Message, first_number, usage_of
from .config import is_ollama_cloud
from .errors import ChatError, unknown_model
from .http_client import ModelHttpClient, at, items

NAME = "Ollama"
CLOUD_HOST = "ollama.com"

# Memory grows with the window, so the model's own, often 128,000 tokens, is not asked for.
_WINDOW = 8192
_MODELFILE_WINDOW = re.compile(r"^num_ctx\s+(\d{1,9})", re.MULTILINE)
_REASONING_SWITCH = re.compile(r"\.Think\b|enable_thinking")


@dataclass
class Ollama(Backend):
    """A model on Ollama. If it `can_think`, Ollama can move its reasoning to a field."""

    can_think: bool = False

    def note_reasoning(self) -> None:
        """Take note that the model reasons, and ask Ollama to set that apart from now on."""
        super().note_reasoning()
        if self.can_think and self.options.get("think") is False:
            self.options["think"] = self.separates = True

    async def stream(
        self, client: ModelHttpClient, messages: list[Message], room: int
    ) -> AsyncGenerator[Delta, None]:
        """Yield the pieces of a reply from `/api/chat`."""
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
        async for line in client.objects(f"{client.config.root}/api/chat", request):
            ending = str(line.get("done_reason") or "stop") if line.get("done") else ""
            text = at(line, "message", "content")
            usage = usage_of(line.get("prompt_eval_count"), 0, line.get("eval_count"))
            yield Delta(str(text or ""), bool(at(line, "message", "thinking")), ending, usage)


async def probe(client: ModelHttpClient) -> Ollama:
    """Ask Ollama about the configured model: its window, its reasoning and where it runs."""
    config = client.config
    tags = await client.json(f"{config.root}/api/tags")
    models = [str(at(model, "name")) for model in items(tags, "models")]
    if not config.name and len(models) != 1:
        raise unknown_model("", models)
    model = config.name or models[0]
    try:
        shown = await client.json(f"{config.root}/api/show", {"model": model})
    except ChatError as fault:
        raise unknown_model(model, models) if fault.code == "model_unknown" else fault from None
    details = shown.get("model_info")
    lengths = details.items() if isinstance(details, dict) else ()
    trained = first_number(value for name, value in lengths if name.endswith(".context_length"))
    own = _MODELFILE_WINDOW.search(str(shown.get("parameters")))
    wanted = config.window or (int(own[1]) if own else _WINDOW)
    can_think = "thinking" in items(shown, "capabilities")
    think: bool | str = can_think and _always_reasons(shown)
    if at(shown, "details", "family") == "gptoss":
        # gpt-oss takes only a level.
        think = "low"
    names = model, f"{model}:latest"
    listed = [entry for entry in items(tags, "models") if at(entry, "name") in names]
    remote = shown.get("remote_host") or at(listed, 0, "remote_host") or ""
    host = urlsplit(str(remote)).hostname or (CLOUD_HOST if is_ollama_cloud(model) else "")
    return Ollama(
        server=NAME,
        model=model,
        models=models,
        window=min(wanted, trained or wanted),
        separates=bool(think),
        reasons=bool(think),
        host_elsewhere=host,
        options={"think": think},
        can_think=can_think,
    )


def _always_reasons(shown: dict[str, Any]) -> bool:
    """Whether the weights are tuned to reason, or the template opens a reasoning with no switch."""
    if "thinking" in str(at(shown, "model_info", "general.finetune")).lower():
        return True
    template = str(shown.get("template"))
    is_left_open = template.rfind("<think>") > template.rfind("</think>")
    return is_left_open and not _REASONING_SWITCH.search(template)
