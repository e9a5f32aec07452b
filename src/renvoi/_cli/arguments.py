"""The command line's grammar and help."""

from argparse import SUPPRESS, ArgumentParser
from importlib.metadata import version

from renvoi._text.language import Bilingual, Lang

from .french import FrenchParser

_HELP = {
    "renvoi": Bilingual(
        "Répond à vos questions à partir de vos documents ou du web, en citant ses sources.",
        "Answers your questions from your documents or the web, and cites its sources.",
    ),
    "example": Bilingual(
        'Exemple : renvoi ask "Qu\'est-ce que Debian ?" "Qui a créé ce projet ?" --in manuels/',
        'Example: renvoi ask "What is Debian?" "Who founded it?" --in manuals/',
    ),
    "ask": Bilingual("poser une question, puis ses relances", "ask a question, then follow-ups"),
    "research": Bilingual(
        "chercher longuement, et rendre un rapport", "search at length, and give a report"
    ),
    "chat": Bilingual("converser dans le terminal", "hold a conversation in the terminal"),
    "add": Bilingual(
        "indexer des fichiers, des dossiers ou des URL", "index files, folders or URLs"
    ),
    "remove": Bilingual("retirer des documents de l'index", "drop documents from the index"),
    "watched": Bilingual(
        "lister les dossiers et les boîtes suivis", "list the watched folders and mailboxes"
    ),
    "mailbox": Bilingual("lire des boîtes aux lettres IMAP", "read IMAP mailboxes"),
    "mailbox add": Bilingual("ajouter un dossier IMAP", "add an IMAP folder"),
    "mailbox add --port": Bilingual(
        "le port (993 ; 143 sans tls)", "the port (993; 143 if not tls)"
    ),
    "mailbox sync": Bilingual("relever les boîtes maintenant", "check the mailboxes now"),
    "--folder": Bilingual("le dossier de la boîte (INBOX)", "the mailbox's folder (INBOX)"),
    "--security": Bilingual(
        "le chiffrement (tls) ; none ne vaut que sur cette machine",
        "the encryption (tls); none is only for this machine",
    ),
    "--ca": Bilingual(
        "le certificat de l'autorité du serveur", "the server's certificate authority"
    ),
    "--password-variable": Bilingual(
        "la variable du mot de passe, à la place du trousseau",
        "the variable that holds the password, in place of the keyring",
    ),
    "list": Bilingual("lister les documents", "list the documents"),
    "search": Bilingual("montrer les meilleurs passages", "show the best passages"),
    "threads": Bilingual("gérer les conversations", "manage the threads"),
    "verify": Bilingual(
        "vérifier un texte, phrase par phrase", "check a text, sentence by sentence"
    ),
    "ANSWER": Bilingual(
        "le texte ; « - » ou rien : l'entrée standard", 'the text; "-" or nothing: stdin'
    ),
    "SOURCE": Bilingual(
        "ses sources dans l'ordre, fichiers ou liste JSON ; à défaut, la bibliothèque",
        "its sources in order, as files or a JSON list; by default, the library",
    ),
    "verify --question": Bilingual(
        "la question posée, pour vérifier « oui » et « non »",
        'the question that was asked, to check "yes" and "no"',
    ),
    "verify --strict": Bilingual(
        "sortir avec le code 3 si une phrase échoue", "exit 3 if a sentence fails"
    ),
    "serve": Bilingual("servir la page et les API", "serve the page and the APIs"),
    "mcp": Bilingual(
        "servir les outils MCP sur l'entrée et la sortie standard", "serve the MCP tools on stdio"
    ),
    "doctor": Bilingual("vérifier l'installation", "check the installation"),
    "tokens": Bilingual("gérer les utilisateurs du serveur", "manage the server's users"),
    "tokens create": Bilingual("créer un jeton pour un utilisateur", "make a token for a user"),
    "tokens list": Bilingual("lister les jetons", "list the tokens"),
    "tokens revoke": Bilingual(
        "révoquer un jeton, ou tous ceux d'un utilisateur", "revoke a token, or all of a user's"
    ),
    "tokens erase": Bilingual(
        "effacer un utilisateur, avec ses documents et ses conversations",
        "erase a user, with their documents and threads",
    ),
    "backup": Bilingual(
        "copier documents et conversations vers un dossier vide ou un cluster",
        "copy the whole store to an empty folder or cluster",
    ),
    "restore": Bilingual(
        "remplir une bibliothèque vide depuis une sauvegarde ou un cluster",
        "fill an empty store from a backup or a cluster",
    ),
    "threads list": Bilingual("lister les conversations", "list the threads"),
    "threads show": Bilingual("relire une conversation", "read a thread again"),
    "threads resume": Bilingual("reprendre une conversation", "go on with a thread"),
    "threads delete": Bilingual("supprimer une conversation", "delete a thread"),
    "threads export": Bilingual(
        "l'écrire avec ses sources, en Markdown ou dans un fichier",
        "write it with its sources, as Markdown or to a file",
    ),
    "--output": Bilingual(
        "enregistrer dans un nouveau fichier : .docx, .pdf, .xlsx, .ics ou .md",
        "save to a new file: .docx, .pdf, .xlsx, .ics or .md",
    ),
    "--turn": Bilingual("seulement cette réponse, à partir de 1", "only this answer, from 1"),
    "--in": Bilingual(
        "ne chercher que là, sans l'ajouter à la bibliothèque (répétable)",
        "search only there, without adding it to the library (repeatable)",
    ),
    "--shared": Bilingual(
        "dans la bibliothèque que lisent tous les utilisateurs du serveur",
        "in the library that every user of the server reads",
    ),
    "--thread": Bilingual("poursuivre cette conversation", "go on with this thread"),
    "--scope": Bilingual("où chercher", "where to search"),
    "--domain": Bilingual(
        "sur le web, ne lire que ce domaine ; --domain=-NOM l'exclut (répétable)",
        "on the web, read only this domain; --domain=-NAME leaves it out (repeatable)",
    ),
    "--recency": Bilingual(
        "sur le web, l'âge maximal des pages", "on the web, how old a page may be"
    ),
    "--subject": Bilingual("le sujet de la dernière question", "the subject of the last question"),
    "--audio": Bilingual(
        "un enregistrement de la question, à la place du texte (répétable)",
        "a recording of the question, in place of its text (repeatable)",
    ),
    "--speak": Bilingual(
        "enregistrer la réponse parlée (.wav, .mp3…)", "save the spoken answer (.wav, .mp3…)"
    ),
    "--lang": Bilingual("la langue de la réponse", "the language of the answer"),
    "--limit": Bilingual("le nombre de passages (5)", "how many passages (5)"),
    "--model": Bilingual(
        "le modèle qui rédige : local, un fichier GGUF, ou celui d'un serveur",
        "the model that writes: local, a GGUF file, or a server's",
    ),
    "--model-url": Bilingual(
        "son serveur : en /v1 s'il est compatible OpenAI, sinon Ollama",
        "its server: ending in /v1 if OpenAI-compatible, else Ollama",
    ),
    "--strict": Bilingual(
        "retirer les phrases non confirmées", "hold back the sentences that fail"
    ),
    "--host": Bilingual(
        "l'adresse d'écoute (127.0.0.1) ; une autre demande un jeton",
        "the address to listen on (127.0.0.1); any other needs a token",
    ),
    "--port": Bilingual("le port (8741)", "the port (8741)"),
    "--version": Bilingual("afficher la version", "show the version"),
    "--json": Bilingual("un objet JSON par ligne", "one JSON object a line"),
}


def parser(lang: Lang) -> ArgumentParser:
    """Return the parser of the command line, with its help in this language."""
    text = {name: wording(lang) for name, wording in _HELP.items()}
    options = {
        "--in": {"dest": "paths", "action": "append", "metavar": "PATH"},
        "--thread": {"metavar": "ID"},
        "--scope": {"choices": ("documents", "web", "both")},
        "--domain": {"dest": "domains", "action": "append", "metavar": "NAME"},
        "--recency": {"choices": ("hour", "day", "week", "month", "year")},
        "--subject": {"metavar": "SUBJECT"},
        "--audio": {"action": "append", "metavar": "FILE"},
        "--speak": {"metavar": "FILE"},
        "--output": {"metavar": "FILE"},
        "--turn": {"type": int, "metavar": "N"},
        "--lang": {"choices": ("fr", "en")},
        "--limit": {"type": int, "default": 5, "metavar": "N"},
        "--model": {"metavar": "NAME"},
        "--model-url": {"metavar": "URL"},
        "--host": {"default": "127.0.0.1", "metavar": "HOST"},
        "--port": {"type": int, "default": 8741, "metavar": "N"},
        "--folder": {"default": "INBOX", "metavar": "NAME"},
        "--security": {"choices": ("tls", "starttls", "none"), "default": "tls"},
        "--ca": {"metavar": "FILE"},
        "--password-variable": {"metavar": "NAME"},
        "--shared": {"action": "store_true"},
        "--strict": {"action": "store_true"},
        "--json": {"action": "store_true", "default": SUPPRESS},
    }
    kind = FrenchParser if lang == "fr" else ArgumentParser
    root = kind(
        prog="renvoi", description=text["renvoi"], epilog=text["example"], allow_abbrev=False
    )
    named = f"renvoi {version('renvoi')}"
    root.add_argument("--version", action="version", version=named, help=text["--version"])
    absent = "paths", "scope", "domains", "recency", "lang", "model", "model_url", "output"
    root.set_defaults(json=False, shared=False, **dict.fromkeys(absent))
    groups = {"": root.add_subparsers(dest="command", required=True, metavar="COMMAND")}

    def command(name: str, *flags: str) -> ArgumentParser:
        group, _, word = name.rpartition(" ")
        added = groups[group].add_parser(
            word, help=text[name], description=text[name], allow_abbrev=False
        )
        for flag in flags:
            help_text = text.get(f"{name} {flag}", text[flag])
            added.add_argument(flag, help=help_text, **options[flag])  # type: ignore[arg-type]
        return added

    model = "--model", "--model-url"
    where = "--in", "--scope", "--domain", "--recency"
    asking = *where, "--thread", *model, "--strict", "--lang", "--json"
    ask = command("ask", *asking, "--subject", "--audio", "--speak", "--output")
    ask.add_argument("questions", nargs="*", metavar="QUESTION")
    command("research", *asking, "--output").add_argument("questions", nargs=1, metavar="QUESTION")
    command("chat", *asking)
    for name, target in ("add", "PATH_OR_URL"), ("remove", "ID_OR_PATH"):
        command(name, "--shared", "--json").add_argument("targets", nargs="+", metavar=target)
    command("list", "--shared", "--json")
    command("watched", "--json")
    groups["mailbox"] = command("mailbox", "--json").add_subparsers(dest="action", metavar="ACTION")
    connection = "--folder", "--port", "--security", "--ca", "--password-variable"
    mailbox = command("mailbox add", *connection, "--json")
    mailbox.add_argument("user", metavar="USER")
    mailbox.add_argument("host", metavar="HOST")
    mailbox.set_defaults(port=None)
    command("mailbox sync", "--json")
    command("search", *where, "--limit", "--json").add_argument("words", nargs="+", metavar="QUERY")
    groups["threads"] = command("threads", "--json").add_subparsers(dest="action", metavar="ACTION")
    command("threads list", "--json")
    resume = "resume", *where, *model, "--strict"
    export = "export", "--output", "--turn"
    for name, *flags in (("show", "--json"), resume, ("delete",), export):
        command(f"threads {name}", *flags).add_argument("thread", metavar="ID")
    verify = command("verify", "--in", "--strict", "--lang", "--json")
    verify.add_argument("answer", nargs="?", default="-", metavar="ANSWER", help=text["ANSWER"])
    verify.add_argument("sources", nargs="*", metavar="SOURCE", help=text["SOURCE"])
    verify.add_argument("--question", metavar="TEXT", help=text["verify --question"])
    command("serve", "--host", "--port", *model)
    groups["tokens"] = command("tokens", "--json").add_subparsers(dest="action", metavar="ACTION")
    command("tokens create", "--json").add_argument("user", metavar="USER")
    command("tokens list", "--json")
    command("tokens revoke", "--json").add_argument("user", metavar="ID_OR_USER")
    command("tokens erase").add_argument("user", metavar="USER")
    for name in "backup", "restore":
        command(name).add_argument("place", metavar="FOLDER_OR_URL")
    command("mcp", *model)
    command("doctor", *model, "--json")
    return root
