"""What can go wrong with an upload, or with the file behind a document."""

from collections.abc import Mapping
from typing import ClassVar

from ..._errors import NotFoundError, UsageError
from ..._text.language import Wording


class LibraryError(UsageError):
    _messages: ClassVar[Mapping[str, Wording]] = {
        "name_taken": Wording(
            "Un autre fichier nommé « {name} » a déjà été déposé. Remplacez-le "
            "(if_exists=replace) ou gardez les deux (if_exists=keep_both).",
            'Another file named "{name}" has been uploaded. Replace it (if_exists=replace) or '
            "keep both (if_exists=keep_both).",
        ),
        "file_changed": Wording(
            "Le fichier a changé depuis son indexation : sa page ne correspond peut-être plus au "
            "passage. Ajoutez-le de nouveau, puis reposez la question.",
            "The file has changed since it was indexed, so its page may no longer match the "
            "passage. Add it again, then ask again.",
        ),
    }


class AbsentError(NotFoundError):
    _messages: ClassVar[Mapping[str, Wording]] = {
        "file_gone": Wording(
            "Le fichier d'origine a été déplacé ou supprimé. Ajoutez-le de nouveau pour le revoir.",
            "The original file was moved or deleted. Add it again to see it.",
        ),
        "page_not_found": Wording(
            "Ce document n'a pas de page {page} à montrer. Ouvrez plutôt son fichier.",
            "This document has no page {page} to show. Open its file instead.",
        ),
    }
