"""Build a quantised ONNX cross-encoder straight from XLM-RoBERTa weights.

The graph takes one unpadded sequence, so it needs no attention mask.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_FUSED = "com.microsoft"
_ROWS_AT_ONCE = 16384


def convert(config_file: Path, weights_file: Path, target: Path) -> None:
    config = json.loads(config_file.read_text(encoding="utf-8"))
    with safe_open(weights_file, framework="numpy") as weights:
        graph = _Graph(weights, config)
        hidden = graph.embeddings()
        for index in range(config["num_hidden_layers"]):
            last = index == config["num_hidden_layers"] - 1
            hidden = graph.layer(f"roberta.encoder.layer.{index}", hidden, first_token_only=last)
        score = graph.head(hidden)
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "reranker",
            [helper.make_tensor_value_info("tokens", TensorProto.INT64, [1, "length"])],
            [helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1, 1])],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    onnx.save(model, target, format="protobuf")


def _quantise(rows: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Symmetric int8, with one scale a row."""
    scales = (np.maximum(np.abs(rows).max(axis=1), 1e-12) / 127).astype(np.float32)
    return np.rint(rows / scales[:, None]).astype(np.int8), scales


class _Graph:
    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def embeddings(self) -> str:
        name = "roberta.embeddings"
        table = self._weights.get_slice(f"{name}.word_embeddings.weight")
        size = table.get_shape()[0]
        parts = [
            _quantise(table[start : min(start + _ROWS_AT_ONCE, size)])
            for start in range(0, size, _ROWS_AT_ONCE)
        ]
        rows, scales = (np.concatenate(column) for column in zip(*parts, strict=True))
        quantised = self._op("Gather", self._constant(rows), "tokens")
        vectors = self._op(
            "Mul",
            self._op("Cast", quantised, to=TensorProto.FLOAT),
            self._op("Gather", self._constant(scales[:, None]), "tokens"),
        )
        # RoBERTa counts positions from just after the padding index, and has one token type.
        positions = self._tensor(f"{name}.position_embeddings.weight")
        positions = positions[self._config["pad_token_id"] + 1 :]
        positions = positions + self._tensor(f"{name}.token_type_embeddings.weight")
        length = self._op("Shape", "tokens", start=1)
        placed = self._head_of(self._constant(positions[None]), length)
        return self._add_and_norm(f"{name}.LayerNorm", vectors, placed)

    def layer(self, name: str, hidden: str, *, first_token_only: bool) -> str:
        # The score is read on the first token, so the last layer need not compute the others.
        kept = self._head_of(hidden, self._constant(np.array([1]))) if first_token_only else hidden
        attended = self._op(
            "MultiHeadAttention",
            self._linear(f"{name}.attention.self.query", kept),
            self._linear(f"{name}.attention.self.key", hidden),
            self._linear(f"{name}.attention.self.value", hidden),
            domain=_FUSED,
            num_heads=self._config["num_attention_heads"],
        )
        mixed = self._linear(f"{name}.attention.output.dense", attended)
        hidden = self._add_and_norm(f"{name}.attention.output.LayerNorm", mixed, kept)
        wide = self._op("Gelu", self._linear(f"{name}.intermediate.dense", hidden), domain=_FUSED)
        narrow = self._linear(f"{name}.output.dense", wide)
        return self._add_and_norm(f"{name}.output.LayerNorm", narrow, hidden)

    def head(self, hidden: str) -> str:
        pooled = self._op("Tanh", self._linear("classifier.dense", hidden))
        return self._linear("classifier.out_proj", pooled)

    def _linear(self, name: str, value: str) -> str:
        rows, scales = _quantise(self._tensor(f"{name}.weight"))
        weight, bias = self._constant(rows.T), self._constant(self._tensor(f"{name}.bias"))
        inputs = value, weight, self._constant(scales), "", bias
        return self._op("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def _add_and_norm(self, name: str, value: str, skip: str) -> str:
        gain, bias = (self._constant(self._tensor(f"{name}.{part}")) for part in ("weight", "bias"))
        total = self._op("Add", value, skip)
        epsilon = self._config["layer_norm_eps"]
        return self._op("LayerNormalization", total, gain, bias, epsilon=epsilon)

    def _head_of(self, sequence: str, length: str) -> str:
        start, axis = self._constant(np.array([0])), self._constant(np.array([1]))
        return self._op("Slice", sequence, start, length, axis)

    def _tensor(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), dtype=np.float32)

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output
