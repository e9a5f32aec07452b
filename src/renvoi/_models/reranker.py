"""Run the converted cross-encoder."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# The runtime reports to its maker unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from sentencepiece import SentencePieceProcessor

_START, _END, _UNKNOWN = 0, 2, 3
_QUERY_TOKENS = 96
_PAIR_TOKENS = 400
_MOST_THREADS = 8


class Reranker:
    """Scores how well each text answers a query, as a logit: above 0 is a likely answer."""

    def __init__(self, model: Path, vocabulary: Path) -> None:
        options = onnxruntime.SessionOptions()
        # One unpadded pair on each core is faster than a padded batch spread over all of them.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # Without this, int8 products overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        with ThreadPoolExecutor(1) as pool:
            pieces = pool.submit(SentencePieceProcessor, model_proto=vocabulary.read_bytes())
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self._pieces = pieces.result()

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        head = [_START, *self._tokens(query)[:_QUERY_TOKENS], _END, _END]
        pairs = [[*(head + self._tokens(text))[: _PAIR_TOKENS - 1], _END] for text in texts]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            return list(pool.map(self._run, pairs))

    def _tokens(self, text: str) -> list[int]:
        # XLM-RoBERTa numbers SentencePiece's vocabulary from 1, and moves its unknown piece.
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]

    def _run(self, pair: list[int]) -> float:
        (score,) = self._session.run(None, {"tokens": np.array([pair], dtype=np.int64)})
        return float(score.item())
