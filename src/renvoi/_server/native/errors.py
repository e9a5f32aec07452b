"""What can go wrong with an upload, a document's file, a folder or a turn."""

from collections.abc import Mapping
from typing import ClassVar

from renvoi._core.errors import NotFoundError, UsageError
from renvoi._text.language import Bilingual


class LibraryError(UsageError):
    """A request conflicts with what the library holds."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "name_taken": Bilingual(
            "Un autre fichier nommé « {name} » a déjà été déposé. Remplacez-le "
            "(if_exists=replace) ou gardez les deux (if_exists=keep_both).",
            'Another file named "{name}" has been uploaded. Replace it (if_exists=replace) or '
            "keep both (if_exists=keep_both).",
        ),
        "replaces_itself": Bilingual(
            "Un document ne peut pas se remplacer lui-même. Choisissez-en un autre.",
            "A document cannot replace itself. Choose another.",
        ),
        "file_changed": Bilingual(
            "Le document a changé depuis que ce passage y a été lu. Reposez la question pour citer "
            "sa version actuelle.",
            "The document has changed since this passage was read in it. Ask again to cite its "
            "current version.",
        ),
    }


class AbsentError(NotFoundError):
    """A file, a page, a folder or a turn is not there."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "file_gone": Bilingual(
            "Le fichier d'origine a été déplacé ou supprimé. Ajoutez-le de nouveau pour le revoir.",
            "The original file was moved or deleted. Add it again to see it.",
        ),
        "folder_gone": Bilingual(
            "Ce dossier n'a plus de document dans la bibliothèque. Choisissez-en un autre.",
            "This folder no longer has a document in the library. Choose another.",
        ),
        "selection_gone": Bilingual(
            "Les documents choisis ont été retirés de la bibliothèque. Choisissez-en d'autres.",
            "The chosen documents were removed from the library. Choose others.",
        ),
        "turn_not_found": Bilingual(
            "Le serveur ne connaît pas cette question. Posez-la de nouveau.",
            "The server does not know this question. Ask it again.",
        ),
        "page_not_found": Bilingual(
            "Ce document n'a pas de page {page} à montrer. Ouvrez plutôt son fichier.",
            "This document has no page {page} to show. Open its file instead.",
        ),
    }
