"""The built-in writer's place in a process: turned on and off, and asked for plans."""

import re
from typing import TYPE_CHECKING, Any

from renvoi._core.concurrency import Cancellation, Emit, in_background, result_of
from renvoi._core.errors import StoreError
from renvoi._core.private_files import SETTINGS_FILE, write_private
from renvoi._core.settings import LOCAL_MODEL, Settings
from renvoi._llm.errors import ChatError
from renvoi._llm.prompt import without_controls
from renvoi._text.language import Lang

if TYPE_CHECKING:
    from renvoi._llm.local.model import BuiltInModel

_MODEL_LINE = re.compile(r"""^[ \t]*["']?model["']?[ \t]*=.*\n?""", re.MULTILINE)


def save_choice(settings: Settings, *, is_on: bool) -> None:
    """Write in the home's settings whether the built-in writer is used. Other lines stay."""
    path = settings.home / SETTINGS_FILE
    try:
        text = _MODEL_LINE.sub("", path.read_text(encoding="utf-8-sig")) if path.exists() else ""
        write_private(path, (f'model = "{LOCAL_MODEL}"\n' if is_on else "") + text)
    except OSError as error:
        raise StoreError("store_unavailable", path=path, cause=error) from error


def propose(
    model: "BuiltInModel", lang: Lang, cancellation: Cancellation, form: str, schema: dict[str, Any]
) -> Any:
    """Have the model fill in the form of a table's plan. If it fails, there is no plan."""

    async def ask(_: Emit) -> Any:
        try:
            async with model.session(lang, lambda _: None) as client:
                message = without_controls(form)
                return await model.fill_in(client, [{"role": "user", "content": message}], schema)
        except ChatError:
            return None

    return result_of(in_background(ask, cancellation))
