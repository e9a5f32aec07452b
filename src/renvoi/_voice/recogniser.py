"""Run the converted Whisper, and keep only what it is sure enough to have heard."""

import os
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

# Its threads would otherwise spin while they wait, which is slow on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

import ctranslate2
from tokenizers import Tokenizer

from renvoi._core.host import CORES
from renvoi._text.language import LANGUAGES, Lang
from renvoi._text.spelling import fold, one_line

from .audio import WHISPER_RATE, Samples
from .spectrum import log_mel, may_be_speech, windows
from .transcriber import Segment

_MAX_THREADS = 8
_BEAMS = 5
# Whisper takes a few unclear words for English. This is a chance among all its languages.
_MIN_LANGUAGE_PROBABILITY = 0.5
_TOKENS_A_SECOND, _MAX_TOKENS = 12, 440
_MAX_NAME_TOKENS = 100
_MAX_NO_SPEECH = 0.6
_MIN_LOG_PROBABILITY = -1.5
_MAX_COMPRESSION = 2.4
# Whisper learnt from subtitles: over noise, it writes their sound effects and their credits.
_NOT_SAID = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|[♪♫]")
_CREDITS = re.compile(
    r"amara\.org|^sous-titr\w+ (?:realises|par|societe|st\W)|^merci d'avoir regarde"
    r"|^thank(?:s| you) for watching|^you\W*$"
)


class Recogniser:
    """Whisper, loaded in CTranslate2."""

    def __init__(self, model: Path, vocabulary: Path) -> None:
        threads = min(CORES, _MAX_THREADS)
        self._whisper = ctranslate2.models.Whisper(
            str(model.parent), compute_type="int8", intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(vocabulary))

    def transcribe(
        self, samples: Samples, usual: Lang, lang: Lang | None, names: Sequence[str] = ()
    ) -> tuple[list[Segment], Lang]:
        """Return the segments in which someone speaks, and their language."""
        segments, end = [], 0.0
        for window in windows(samples):
            start, end = end, end + len(window) / WHISPER_RATE
            if not may_be_speech(window):
                continue
            features = log_mel(window, self._whisper.n_mels)[None]
            encoded = self._whisper.encode(ctranslate2.StorageView.from_array(features))
            spoken = lang or self._language(encoded, usual)
            segment = self._segment(encoded, spoken, start, end, ())
            if not _is_invented(segment):
                if names:
                    prompted = self._segment(encoded, spoken, start, end, names)
                    # Names sway the other words too, so they count only where one is gained.
                    if not _is_invented(prompted) and _gains_a_name(prompted, segment, names):
                        segment = prompted
                segments.append(segment)
                lang = spoken
        return segments, lang or usual

    def _language(self, encoded: ctranslate2.StorageView, usual: Lang) -> Lang:
        chances = dict(self._whisper.detect_language(encoded)[0])
        return next(
            (lang for lang in LANGUAGES if chances[f"<|{lang}|>"] > _MIN_LANGUAGE_PROBABILITY),
            usual,
        )

    def _segment(
        self,
        encoded: ctranslate2.StorageView,
        lang: Lang,
        start: float,
        end: float,
        names: Sequence[str],
    ) -> Segment:
        prompt = ["<|startoftranscript|>", f"<|{lang}|>", "<|transcribe|>", "<|notimestamps|>"]
        if names:
            # They pass for what was said just before, where the last words weigh most.
            earlier = self._tokenizer.encode(
                f" {', '.join(names[::-1])}.", add_special_tokens=False
            )
            prompt = ["<|startofprev|>", *earlier.tokens[-_MAX_NAME_TOKENS:], *prompt]
        allowed = round(_TOKENS_A_SECOND * (end - start + 1))
        [result] = self._whisper.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS,
            # It writes half of this at most, and no more than the prompt leaves, which cuts a loop
            # short.
            max_length=min(_MAX_TOKENS, allowed + max(allowed, len(prompt))),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = one_line(_NOT_SAID.sub("", self._tokenizer.decode(tokens))).lstrip("-–.… ")
        compression = len(text.encode()) / len(zlib.compress(text.encode()))
        return Segment(
            text=text,
            start=start,
            end=end,
            tokens=tokens,
            avg_logprob=result.scores[0],
            no_speech_prob=result.no_speech_prob,
            compression_ratio=compression,
        )


def _gains_a_name(prompted: Segment, plain: Segment, names: Sequence[str]) -> bool:
    with_names, without = fold(prompted.text), fold(plain.text)
    return any(name in with_names and name not in without for name in map(fold, names))


def _is_invented(segment: Segment) -> bool:
    return (
        segment.no_speech_prob > _MAX_NO_SPEECH
        or segment.avg_logprob < _MIN_LOG_PROBABILITY
        or segment.compression_ratio > _MAX_COMPRESSION
        or not re.search(r"\w", segment.text)
        or bool(_CREDITS.search(fold(segment.text)))
    )
