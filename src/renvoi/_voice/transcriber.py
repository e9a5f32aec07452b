"""Speech to text. Whisper's libraries are imported when it is first needed."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from renvoi._core.settings import Settings
from renvoi._models.loader import Loader
from renvoi._models.weights import Weights
from renvoi._text.language import Bilingual, Lang

from .audio import WHISPER_RATE, recording
from .errors import VoiceError

if TYPE_CHECKING:
    from .recogniser import Recogniser

# The revision of each, and its megabytes.
SIZES = {
    "tiny": ("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154),
    "base": ("e37978b90ca9030d5170a5c07aadb050351a65bb", 293),
    "small": ("973afd24965f72e36ca33b3055d56a652f456b4d", 969),
}


class Segment(NamedTuple):
    """What is said between two times, in seconds, with Whisper's measures under OpenAI's names."""

    text: str
    start: float
    end: float
    tokens: list[int]
    avg_logprob: float
    no_speech_prob: float
    compression_ratio: float


class Transcript(NamedTuple):
    """What is said in a recording. It has no segment if nobody spoke."""

    segments: list[Segment]
    lang: Lang
    seconds: float

    @property
    def text(self) -> str:
        """The text of all the segments."""
        return " ".join(segment.text for segment in self.segments)


class Transcriber:
    """Turns recordings into text, with the size of Whisper that the settings name."""

    def __init__(self, settings: Settings) -> None:
        size = settings.whisper_size
        revision, megabytes = SIZES[size]
        weights = Weights(
            name="whisper",
            role=Bilingual("modèle de dictée", "dictation model"),
            repository=f"openai/whisper-{size}",
            revision=revision,
            megabytes=megabytes,
            vocabulary="tokenizer.json",
            graph=".whisper",
            opens=_recogniser,
            converted="model.bin",
        )
        self.loader = Loader(weights, settings)

    @staticmethod
    def check() -> None:
        """Raise a `VoiceError` unless the `voice` extra is installed."""
        if not all(map(find_spec, ("ctranslate2", "python_multipart"))):
            raise VoiceError("voice_extra_missing")

    def transcribe(
        self, data: bytes, usual: Lang, lang: Lang | None = None, names: Sequence[str] = ()
    ) -> Transcript:
        """Return what is said in a sound file.

        Unless `lang` is given, the language is the `usual` one or plainly the other. Whisper
        leans to the spelling of `names`, of which the likeliest come first.
        """
        self.check()
        samples = recording(data)
        recogniser = self.loader.require(usual)
        segments, lang = recogniser.transcribe(samples, usual, lang, names)
        return Transcript(segments, lang, len(samples) / WHISPER_RATE)


def _recogniser(model: Path, vocabulary: Path) -> "Recogniser":
    # Imported late: it needs the extra, and is slow to load.
    from .recogniser import Recogniser

    return Recogniser(model, vocabulary)
