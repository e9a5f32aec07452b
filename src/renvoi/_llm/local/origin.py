"""Which model a name stands for: one that Renvoi converts, a file, or a GGUF file of the hub."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from renvoi._core.settings import LOCAL_MODEL

_NAME = r"\w[\w.-]*"
_HUB_NAME = re.compile(
    rf"(?:hf:|(?:https://)?(?:hf|huggingface)\.co/)?(?P<repository>{_NAME}/{_NAME})"
    rf"(?:/(?:(?:blob|resolve)/main/)?(?P<file>(?:{_NAME}/)*{_NAME}\.gguf)|:(?P<tag>{_NAME}))?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Published:
    """Weights that Renvoi converts. `megabytes` are downloaded, and `kept_megabytes` stay."""

    name: str
    revision: str
    files: tuple[str, ...]
    quantisation: str
    megabytes: int
    kept_megabytes: int


@dataclass(frozen=True)
class HubFile:
    """A GGUF file of the hub. With no `file`, it is the repository's only one with that `tag`."""

    repository: str
    file: str
    tag: str

    @property
    def name(self) -> str:
        """The name that stands for it."""
        return self.repository + (f"/{self.file}" if self.file else f":{self.tag}").rstrip(":")


Origin = Published | HubFile | Path

_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json")
DEFAULT = Published(
    name="HuggingFaceTB/SmolLM3-3B",
    revision="fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    files=(
        *_DESCRIPTION,
        "chat_template.jinja",
        "model-00001-of-00002.safetensors",
        "model-00002-of-00002.safetensors",
    ),
    quantisation="Q4_0",
    megabytes=6168,
    kept_megabytes=1870,
)
# It proves that an installation works, and writes poor answers.
TINY = Published(
    name="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files=(*_DESCRIPTION, "model.safetensors"),
    quantisation="Q8_0",
    megabytes=272,
    kept_megabytes=145,
)


def origin_of(name: str) -> Origin | None:
    """Return the model that a name stands for, or None if only a server could know it."""
    published = {LOCAL_MODEL: DEFAULT, DEFAULT.name.lower(): DEFAULT, TINY.name.lower(): TINY}
    if name.lower() in published:
        return published[name.lower()]
    if not name.isprintable():
        return None
    path, is_gguf = Path(os.path.expanduser(name)), name.lower().endswith(".gguf")
    # « Qwen/Qwen3-4B » is a server's model, whose URL was forgotten.
    may_be_on_hub = "gguf" in name.lower() or name.startswith(("hf:", "hf.co/", "https://"))
    hub = _HUB_NAME.fullmatch(name) if may_be_on_hub else None
    # « models/qwen.gguf » is a path, and so is any name whose first folder is here.
    if hub and (hub["file"] or not is_gguf) and not os.path.isdir(path.parts[0]):
        return HubFile(hub["repository"], hub["file"] or "", hub["tag"] or "")
    return path.absolute() if is_gguf or os.path.isfile(path) else None
