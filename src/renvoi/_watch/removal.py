"""Remove documents so that no watch brings them back."""

import os
from collections.abc import Sequence
from urllib.parse import unquote

from renvoi._core.errors import NotFoundError
from renvoi._core.types import Document
from renvoi._library.places import Location, as_on_disk, documents_named, is_under, to_path
from renvoi._library.uploads import Uploads

from .mailbox import Mailbox
from .passwords import forget_password
from .registry import Registry


def remove_documents(registry: Registry, documents: Sequence[Document]) -> list[Document]:
    """Erase documents, and return those that were the owner's to remove."""
    registry.remove_documents([document.id for document in documents])
    return Uploads(registry.store, registry.owner).remove(documents)


def remove_named(registry: Registry, name: Location) -> list[Document]:
    """Erase what an id, a path or a URL stands for, and stop watching it."""
    path = as_on_disk(to_path(name))
    for mailbox in registry.mailboxes():
        if unquote(os.fspath(name)).rstrip("/") == unquote(mailbox.url):
            return _remove_mailbox(registry, mailbox)
    table, url = registry.store.documents, path.as_uri()
    ids = [stamp.id for stamp in table.select(registry.owner, states=["library", "retired"])]
    named = documents_named(table.all(registry.owner, ids), name)
    was_watched = False
    has_folders = any(is_under(folder.url, url) for folder in registry.folders())
    if has_folders or any(is_under(document.url, url) for document in named):
        was_watched = registry.remove_place(url)
    # A whole watch that ends leaves nothing that could bring its files back.
    if not was_watched or registry.coverage().folder_of(path.parent.as_uri()):
        registry.remove_documents([document.id for document in named])
    try:
        return Uploads(registry.store, registry.owner).remove_named(name)
    except NotFoundError:
        if was_watched:
            return []
        raise


def _remove_mailbox(registry: Registry, mailbox: Mailbox) -> list[Document]:
    registry.remove_place(mailbox.url)
    if all(other.account != mailbox.account for other in registry.mailboxes()):
        forget_password(mailbox)
    table = registry.store.documents
    ids = [stamp.id for stamp in table.stamps(registry.owner, mailbox.url).values()]
    return Uploads(registry.store, registry.owner).remove(table.all(registry.owner, ids))
