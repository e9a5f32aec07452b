"""What can go wrong with a mailbox. No message quotes the server, which may echo a password."""

from collections.abc import Mapping
from typing import ClassVar

from renvoi._core.errors import RenvoiError, UsageError
from renvoi._text.language import Bilingual


class MailboxSettingError(UsageError):
    """A mailbox is described in a way that is wrong or unsafe."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "mailbox_unencrypted": Bilingual(
            "Sans chiffrement, le mot de passe circulerait en clair jusqu'à {host}. Choisissez "
            "« --security tls » ou « starttls ».",
            "With no encryption, the password would travel to {host} in the clear. Choose "
            '"--security tls" or "starttls".',
        ),
        "mailbox_variable_taken": Bilingual(
            "{variable} contient déjà le mot de passe de {account}. Nommez une autre variable, par "
            "exemple « --password-variable RENVOI_IMAP_PASSWORD_2 ».",
            "{variable} already holds the password of {account}. Name another variable, such as "
            '"--password-variable RENVOI_IMAP_PASSWORD_2".',
        ),
    }


class MailboxError(RenvoiError):
    """A mailbox cannot be read. Its mail stays in the library."""

    _messages: ClassVar[Mapping[str, Bilingual]] = {
        "mailbox_no_password": Bilingual(
            "Le mot de passe de {account} manque. Il est attendu dans : {place}. Mettez-le là, ou "
            "relancez « renvoi mailbox add » dans un terminal.",
            "The password of {account} is missing. It is expected in: {place}. Put it there, or "
            'run "renvoi mailbox add" again in a terminal.',
        ),
        "mailbox_no_keyring": Bilingual(
            "Le trousseau du système est absent ou verrouillé. Déverrouillez-le, ou mettez le mot "
            "de passe dans la variable RENVOI_IMAP_PASSWORD.",
            "The system's keyring is absent or locked. Unlock it, or put the password in the "
            "variable RENVOI_IMAP_PASSWORD.",
        ),
        "mailbox_login_refused": Bilingual(
            "{host} refuse le nom ou le mot de passe. Vérifiez-les ; certains services demandent "
            "un mot de passe d'application.",
            "{host} refuses the name or the password. Check them; some services want an app "
            "password.",
        ),
        "mailbox_certificate": Bilingual(
            "Le certificat de {host} n'est pas reconnu, et le mot de passe n'a pas été envoyé. "
            "Vérifiez le nom du serveur, ou donnez son autorité avec « --ca ».",
            "The certificate of {host} is not trusted, and the password was not sent. Check the "
            'server\'s name, or give its authority with "--ca".',
        ),
        "mailbox_unreachable": Bilingual(
            "{host}, port {port}, ne répond pas comme un serveur IMAP. Vérifiez le réseau, "
            "« --port » et « --security ».",
            '{host}, port {port}, does not answer as an IMAP server. Check the network, "--port" '
            'and "--security".',
        ),
        "mailbox_folder_not_found": Bilingual(
            "Le dossier « {folder} » ne s'ouvre pas. Choisissez avec « --folder » parmi : {names}.",
            'The folder "{folder}" does not open. Choose with "--folder" among: {names}.',
        ),
        "mailbox_too_large": Bilingual(
            "Ce dossier a plus de {limit} courriels. Rangez ceux qui comptent dans un autre "
            "dossier, et ajoutez celui-là.",
            "This folder has over {limit} mails. File those that matter in another folder, and add "
            "that one.",
        ),
    }
