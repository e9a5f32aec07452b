"""Run the converted cross-encoder."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from .runtime import Session, on_all_cores

_START, _END, _UNKNOWN = 0, 2, 3
_QUERY_TOKENS = 96
_PAIR_TOKENS = 400


class Reranker:
    """Scores how well each text answers a query, as a logit: above 0 is a likely answer."""

    def __init__(self, model: Path, vocabulary: Path) -> None:
        with ThreadPoolExecutor(1) as pool:
            pieces = pool.submit(SentencePieceProcessor, model_proto=vocabulary.read_bytes())
            self._session = Session(model)
            self._pieces = pieces.result()

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        head = [_START, *self._tokens(query)[:_QUERY_TOKENS], _END, _END]
        pairs = ([*(head + self._tokens(text))[: _PAIR_TOKENS - 1], _END] for text in texts)
        return on_all_cores(lambda pair: self._session.run({"tokens": [pair]})[0].item(), pairs)

    def _tokens(self, text: str) -> list[int]:
        # XLM-RoBERTa numbers SentencePiece's vocabulary from 1, and moves its unknown piece.
        return [piece + 1 if piece else _UNKNOWN for piece in self._pieces.encode(text)]
