"""Why the built-in writer cannot be had."""

from typing import ClassVar

from renvoi._llm.errors import ChatError
from renvoi._text.language import Bilingual


class WriterError(ChatError):
    """A fault in getting or starting the built-in writer. A turn then quotes."""

    _messages: ClassVar[dict[str, Bilingual]] = {
        "writer_not_installed": Bilingual(
            "Le rédacteur intégré n'est pas installé. Réinstallez Renvoi avec l'option « local » : "
            'pip install ".[local]" dans son dossier.',
            'The built-in writer is not installed. Install Renvoi again with its "local" extra: '
            'pip install ".[local]" in its folder.',
        ),
        "writer_no_file": Bilingual(
            "Le fichier du modèle {name} est introuvable. Corrigez son chemin, ou choisissez "
            "« local ».",
            'The model\'s file {name} was not found. Correct its path, or choose "local".',
        ),
        "writer_which_file": Bilingual(
            "Le dépôt {name} ne désigne pas un seul fichier GGUF. Ajoutez à son nom celui du "
            "fichier, parmi : {known}.",
            "The repository {name} does not stand for a single GGUF file. Add the file's name to "
            "it, from: {known}.",
        ),
        "writer_download": Bilingual(
            "Le téléchargement de {name} a échoué ({cause}). Vérifiez ce nom et la connexion, puis "
            "réessayez : il reprendra où il s'est arrêté.",
            "The download of {name} failed ({cause}). Check that name and the connection, then try "
            "again: it will go on from where it stopped.",
        ),
        "writer_no_disk": Bilingual(
            "Le rédacteur a besoin de {needed} Mo sur le disque, et il en reste {free} dans "
            "{path}. Libérez de l'espace, ou choisissez un autre dossier dans RENVOI_CACHE.",
            "The writer needs {needed} MB of disk, and {free} are left in {path}. Free some space, "
            "or name another folder in RENVOI_CACHE.",
        ),
        "writer_no_memory": Bilingual(
            "Le rédacteur a besoin de {needed} Mo de mémoire, et il en reste {free}. Fermez "
            "d'autres programmes, ou choisissez un modèle plus petit.",
            "The writer needs {needed} MB of memory, and {free} are left. Close other programs, or "
            "choose a smaller model.",
        ),
        "writer_cannot_write": Bilingual(
            "Le modèle n'a pas pu être préparé dans {path} ({cause}). Vérifiez l'espace libre et "
            "les droits, puis réessayez : le travail reprendra où il s'est arrêté.",
            "The model could not be prepared in {path} ({cause}). Check the free space and the "
            "permissions, then try again: the work will go on from where it stopped.",
        ),
        "writer_cannot_start": Bilingual(
            "Le modèle {name} ne s'ouvre pas. Ce doit être un fichier GGUF entier, d'un modèle de "
            "conversation : supprimez-le pour le télécharger de nouveau, ou choisissez-en un "
            "autre.",
            "The model {name} does not open. It must be a whole GGUF file, of a chat model: delete "
            "it to download it again, or choose another.",
        ),
        "writer_old_processor": Bilingual(
            "Ce processeur n'a pas les instructions qu'utilise le rédacteur intégré (AVX2 sur un "
            "PC). Utilisez un serveur de modèles comme Ollama, ou restez-en aux citations.",
            "This processor lacks the instructions that the built-in writer uses (AVX2 on a PC). "
            "Use a model server such as Ollama, or keep to quotes.",
        ),
        "writer_stopped": Bilingual(
            "Le rédacteur s'est arrêté, peut-être faute de mémoire. Il redémarrera à la prochaine "
            "question.",
            "The writer stopped, perhaps for lack of memory. It will start again at the next "
            "question.",
        ),
    }
