"""The error tree, and what each code tells the user.

RenvoiError
├── UsageError        the request is wrong; the command exits 2
│   ├── NotFoundError     AbsentError, UnknownUserError
│   ├── CopyError         EmptyBackupError
│   └── RequestError, LibraryError, SharedError, AudioError, WebSettingError, MailboxSettingError
├── ReadError         one file cannot be read; PictureError
├── StoreError        StoreFault
├── ModelError        one of Renvoi's own models; OpeningError
├── ChatError         the language model; ReasoningError
└── WebError, VoiceError, ServeError, SecretError, MailboxError

Those that are not defined here are in the package that raises them, with their messages.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar

from renvoi._text.language import Bilingual, Lang, ambient_language
from renvoi._text.spelling import one_line, shorten

_MAX_DETAIL_LENGTH = 400


class RenvoiError(Exception):
    """Any failure of Renvoi. `code` is stable; the message gives the cause and a remedy."""

    # The wording of each code that a subclass adds.
    _messages: ClassVar[Mapping[str, Bilingual]] = {}

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self._template = self._messages.get(code) or _MESSAGES[code]
        self._details = {name: _worded(value) for name, value in details.items()}
        self._lang: Lang | None = None

    def __str__(self) -> str:
        return self._explain(self._lang or ambient_language())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code,), self.__dict__

    def _explain(self, lang: Lang) -> str:
        details = {
            name: text.fr if lang == "fr" else text.en for name, text in self._details.items()
        }
        return self._template(lang, **details)


class UsageError(RenvoiError):
    """An argument or a setting is wrong."""


class NotFoundError(UsageError):
    """A path, a document or a thread does not exist."""


class ReadError(RenvoiError):
    """A file cannot be read. Adding reports these, and goes on."""


class StoreError(RenvoiError):
    """The store cannot be opened or written."""


class ModelError(RenvoiError):
    """A model cannot be fetched or loaded."""


def explain(error: RenvoiError, lang: Lang) -> str:
    """Return an error's message in a given language."""
    return error._explain(lang)


def language_of_error(error: RenvoiError) -> Lang | None:
    """Return the language that `errors_in` gave an error, if any."""
    return error._lang


def details_of(error: RenvoiError) -> Mapping[str, Bilingual]:
    """Return the values that an error's message is filled in with."""
    return error._details


def _worded(detail: object) -> Bilingual:
    if isinstance(detail, Bilingual):
        return detail
    text = shorten(one_line(str(detail)), _MAX_DETAIL_LENGTH)
    return Bilingual(text, text)


@contextmanager
def errors_in(lang: Lang) -> Iterator[None]:
    """Have the errors raised within speak this language, unless they already have one."""
    try:
        yield
    except RenvoiError as error:
        error._lang = error._lang or lang
        raise


_MESSAGES = {
    "empty_question": Bilingual(
        "La question est vide. Écrivez ce que vous cherchez.",
        "The question is empty. Type what you are looking for.",
    ),
    "question_too_long": Bilingual(
        "La question dépasse {limit} caractères. Ajoutez ce texte comme document, puis posez une "
        "question courte.",
        "The question is over {limit} characters. Add that text as a document, then ask a short "
        "question.",
    ),
    "empty_text": Bilingual(
        "Il n'y a rien à vérifier. Donnez le texte d'une réponse.",
        "There is nothing to verify. Give the text of an answer.",
    ),
    "text_too_long": Bilingual(
        "Le texte dépasse {limit} caractères. Vérifiez-le en plusieurs fois.",
        "The text is over {limit} characters. Verify it in several parts.",
    ),
    "too_many_sources": Bilingual(
        "Les sources dépassent {count} textes ou {limit} caractères. Ajoutez-les à la bibliothèque "
        "et vérifiez sans en donner.",
        "The sources are over {count} texts or {limit} characters. Add them to the library and "
        "verify without giving any.",
    ),
    "no_sources": Bilingual(
        "Il n'y a aucune source. Donnez celles du texte, ou ajoutez des documents à la "
        "bibliothèque.",
        "There is no source. Give those of the text, or add documents to the library.",
    ),
    "sources_and_within": Bilingual(
        "Donnez soit des sources, soit une partie de la bibliothèque, pas les deux.",
        "Give either sources or a part of the library, not both.",
    ),
    "unusable_input": Bilingual("{path} : {cause}", "{path}: {cause}"),
    "folder_as_source": Bilingual(
        "{path} est un dossier. Nommez ses fichiers dans l'ordre, ou utilisez « --in ».",
        '{path} is a folder. Name its files in the order of their numbers, or use "--in".',
    ),
    "scan_as_source": Bilingual(
        "{path} a des pages numérisées. Utilisez « --in », qui les lit par OCR.",
        '{path} has scanned pages. Use "--in", which reads them by OCR.',
    ),
    "bad_argument": Bilingual(
        "Valeur incorrecte pour « {name} ». Attendu : {expected}.",
        'Wrong value for "{name}". Expected: {expected}.',
    ),
    "thread_and_history": Bilingual(
        "Donnez soit « thread », soit « history », pas les deux.",
        'Pass either "thread" or "history", not both.',
    ),
    "bad_settings": Bilingual(
        "Le fichier de réglages {path} est incorrect ({cause}). Corrigez-le ou supprimez-le.",
        "The settings file {path} is wrong ({cause}). Fix it or delete it.",
    ),
    "web_unavailable": Bilingual(
        "Renvoi n'a pas accès au web ici. Retirez le réglage RENVOI_WEB=off s'il y est, ou "
        "enregistrez la page dans un fichier.",
        "Renvoi has no access to the web here. Unset RENVOI_WEB=off if it is set, or save the page "
        "to a file.",
    ),
    "model_without_url": Bilingual(
        "Un modèle est nommé, mais pas son serveur. Ajoutez --model-url ou RENVOI_MODEL_URL : "
        "http://localhost:11434 pour Ollama, une adresse en /v1 pour les autres. Sans serveur, le "
        "modèle est « local », ou un fichier GGUF.",
        "A model is named, but not its server. Add --model-url or RENVOI_MODEL_URL: "
        "http://localhost:11434 for Ollama, a URL ending in /v1 for the others. With no server, "
        'the model is "local", or a GGUF file.',
    ),
    "path_not_found": Bilingual(
        "{path} n'existe pas. Vérifiez le chemin.", "{path} does not exist. Check the path."
    ),
    "nothing_readable": Bilingual(
        "Aucun document lisible dans {path}. Formats lus : PDF, Word, Excel, PowerPoint, "
        "OpenDocument, RTF, CSV, HTML, EPUB, Markdown, texte, courriels (EML, MSG, MBOX) et photos "
        "de documents (JPEG, PNG, TIFF, HEIC, WebP).",
        "No readable document in {path}. Formats read: PDF, Word, Excel, PowerPoint, OpenDocument, "
        "RTF, CSV, HTML, EPUB, Markdown, text, mail (EML, MSG, MBOX) and photos of documents "
        "(JPEG, PNG, TIFF, HEIC, WebP).",
    ),
    "document_not_found": Bilingual(
        "Aucun document ne correspond à « {name} ». « renvoi list » les énumère.",
        'No document matches "{name}". "renvoi list" shows them.',
    ),
    "thread_not_found": Bilingual(
        "Aucune conversation n'a l'identifiant « {name} ». « renvoi threads » les énumère.",
        'No thread has the id "{name}". "renvoi threads" shows them.',
    ),
    "unsupported_format": Bilingual(
        "Ce format n'est pas lu. Enregistrez le fichier en PDF, DOCX, XLSX, PPTX, JPEG, PNG ou "
        "texte.",
        "This format is not read. Save the file as PDF, DOCX, XLSX, PPTX, JPEG, PNG or text.",
    ),
    "lock_file": Bilingual(
        "C'est un fichier temporaire d'Office. Le document porte presque le même nom, sans « ~$ ».",
        'It is a temporary file of Office. The document has nearly the same name, without "~$".',
    ),
    "unreadable_file": Bilingual(
        "Lecture impossible ({cause}). Vérifiez les droits d'accès.",
        "Cannot be read ({cause}). Check its permissions.",
    ),
    "broken_file": Bilingual(
        "Le fichier est endommagé ou n'est pas du format annoncé ({cause}). Ouvrez-le et "
        "enregistrez-le de nouveau.",
        "The file is damaged or is not in the format that its name says ({cause}). Open it and "
        "save it again.",
    ),
    "encrypted_file": Bilingual(
        "Le fichier est chiffré. Enregistrez-en une copie sans mot de passe.",
        "The file is encrypted. Save a copy with no password.",
    ),
    "empty_file": Bilingual(
        "Le fichier est vide de tout texte. Vérifiez que c'est le bon.",
        "The file is empty of any text. Check that it is the right one.",
    ),
    "folder_empty": Bilingual(
        "Ce dossier est vide, alors qu'il avait {count} document(s) : rien n'a été retiré. "
        "Branchez son disque. Si vous l'avez vidé, supprimez-le, ou lancez « renvoi remove », qui "
        "efface aussi leurs citations.",
        "This folder is empty, though it had {count} document(s), so nothing was dropped. Plug in "
        'its disk. If you emptied it, delete it, or run "renvoi remove", which also erases their '
        "quotes.",
    ),
    "file_too_large": Bilingual(
        "Le fichier est trop volumineux (limite : {limit}). Découpez-le en plusieurs fichiers.",
        "The file is too large (limit: {limit}). Split it into several files.",
    ),
    "too_nested": Bilingual(
        "Le contenu est imbriqué sur plus de {limit} niveaux. Enregistrez-le à part, en PDF ou en "
        "texte.",
        "The content is nested over {limit} levels deep. Save it on its own, as PDF or text.",
    ),
    "reader_timeout": Bilingual(
        "La lecture a été arrêtée après {limit} secondes. Ouvrez le fichier et enregistrez-le de "
        "nouveau, ou découpez-le.",
        "Reading was stopped after {limit} seconds. Open the file and save it again, or split it.",
    ),
    "reader_crashed": Bilingual(
        "La lecture s'est interrompue ({cause}) : le fichier est endommagé, ou la mémoire a "
        "manqué. Ouvrez-le et enregistrez-le de nouveau, ou découpez-le.",
        "Reading broke off ({cause}): the file is damaged, or memory ran out. Open it and save it "
        "again, or split it.",
    ),
    "reader_unavailable": Bilingual(
        "Le processus de lecture ne démarre pas ({cause}). Vérifiez que la mémoire suffit, et que "
        "sys.executable désigne le Python où Renvoi est installé.",
        "The reading process does not start ({cause}). Check that there is memory to spare, and "
        "that sys.executable names the Python in which Renvoi is installed.",
    ),
    "needs_ocr": Bilingual(
        "{count} page(s) numérisée(s) demandent un OCR. Installez Tesseract (Debian, Ubuntu : "
        "apt install tesseract-ocr tesseract-ocr-fra ; macOS : brew install tesseract "
        "tesseract-lang), puis ajoutez de nouveau le fichier.",
        "{count} scanned page(s) need OCR. Install Tesseract (Debian, Ubuntu: apt install "
        "tesseract-ocr tesseract-ocr-fra; macOS: brew install tesseract tesseract-lang), then add "
        "the file again.",
    ),
    "ocr_failed": Bilingual(
        "L'OCR de la page {page} a échoué ({cause}). Vérifiez Tesseract avec « renvoi doctor », "
        "puis ajoutez de nouveau le fichier.",
        'OCR failed on page {page} ({cause}). Check Tesseract with "renvoi doctor", then add the '
        "file again.",
    ),
    "store_unavailable": Bilingual(
        "La bibliothèque {path} est inaccessible ({cause}). Vérifiez l'espace disque et les "
        "droits, ou choisissez un autre dossier avec RENVOI_HOME.",
        "The library {path} cannot be used ({cause}). Check disk space and permissions, or choose "
        "another folder with RENVOI_HOME.",
    ),
    "store_too_new": Bilingual(
        "La bibliothèque {path} vient d'une version plus récente de Renvoi. Mettez Renvoi à jour.",
        "The library {path} was written by a newer Renvoi. Upgrade Renvoi.",
    ),
    "store_too_old": Bilingual(
        "La bibliothèque {path} vient d'une version de développement de Renvoi. Mettez-la de côté, "
        "puis ajoutez de nouveau vos documents.",
        "The library {path} was written by a development version of Renvoi. Move it aside, then "
        "add your documents again.",
    ),
    "store_closed": Bilingual(
        "Ce moteur est fermé. Créez-en un autre.", "This engine is closed. Create another."
    ),
    "checker_unavailable": Bilingual(
        "Le modèle de vérification est indisponible ({cause}) : aucune phrase n'a été vérifiée. "
        "Relancez une fois connecté, ou indiquez son dossier dans RENVOI_CHECKER.",
        "The checking model is unavailable ({cause}), so no sentence was checked. Run again when "
        "online, or name its folder in RENVOI_CHECKER.",
    ),
    "whisper_unavailable": Bilingual(
        "Le modèle de dictée est indisponible ({cause}). Relancez une fois connecté, ou indiquez "
        "son dossier dans RENVOI_WHISPER.",
        "The dictation model is unavailable ({cause}). Run again when online, or name its folder "
        "in RENVOI_WHISPER.",
    ),
    "embedder_unavailable": Bilingual(
        "Le modèle de recherche par le sens est indisponible ({cause}) : les passages ne sont "
        "cherchés que par leurs mots. Relancez une fois connecté, ou indiquez son dossier dans "
        "RENVOI_EMBEDDER.",
        "The model for search by meaning is unavailable ({cause}), so passages are only found by "
        "their words. Run again when online, or name its folder in RENVOI_EMBEDDER.",
    ),
    "reranker_unavailable": Bilingual(
        "Le modèle de classement est indisponible ({cause}) : seuls les mots en commun "
        "comptent. Relancez une fois connecté, ou indiquez son dossier dans RENVOI_RERANKER.",
        "The ranking model is unavailable ({cause}), so only shared words count. Run again "
        "when online, or name its folder in RENVOI_RERANKER.",
    ),
}
