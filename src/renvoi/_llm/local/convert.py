"""Turn the published weights of a SmolLM model into a GGUF file, with no PyTorch."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gguf

# Importing it teaches NumPy the bfloat16 in which weights are published.
import ml_dtypes  # noqa: F401
import numpy as np
from gguf import GGMLQuantizationType as Quantisation
from safetensors import safe_open

# llama.cpp's names for an architecture and for the way that its text is cut into words.
_FAMILIES = {"smollm3": ("smollm3", "smaug-bpe"), "llama": ("llama", "smollm")}
# Rows are converted this many at a time, so that little memory is needed.
_ROWS_AT_ONCE = 512
# A template's tags for training, and its date, which would spoil the prompt's cache every day.
_LEFT_OUT = re.compile(r'\{%-? *(?:end)?generation *-?%\}|\{\{- "Today Date: ".*?-\}\}')


class _Tensor(NamedTuple):
    """A tensor as it is published, and as it is stored."""

    file: Path
    published_name: str
    name: str
    shape: list[int]
    quantisation: Quantisation

    @property
    def stored_shape(self) -> tuple[int, ...]:
        """Its shape, with each row counted in bytes."""
        return gguf.quant_shape_to_byte_shape(self.shape, self.quantisation)

    @property
    def size(self) -> int:
        """The bytes that it takes, with its padding."""
        size = int(np.prod(self.stored_shape))
        return size + -size % gguf.GGUF_DEFAULT_ALIGNMENT


def convert(
    source: Path, draft: Path, quantisation: str, progress: Callable[[float], None]
) -> None:
    """Write the model of a folder at `draft`, going on from the last whole tensor that it holds.

    `progress` is told the share that is done.
    """
    config = _read_json(source / "config.json")
    tensors = _tensors(source, config, Quantisation[quantisation])
    header = _header(source, config, tensors, draft.with_suffix(".header"))
    total = len(header) + sum(tensor.size for tensor in tensors)
    draft.touch()
    with draft.open("r+b") as file:
        kept = draft.stat().st_size if file.read(len(header)) == header else 0
        file.seek(0)
        end = file.write(header)
        for tensor in tensors:
            start, end = end, end + tensor.size
            if end > kept:
                file.seek(start)
                file.write(_quantised(tensor, config).ljust(tensor.size, b"\0"))
                file.flush()
                os.fsync(file.fileno())
            progress(end / total)
        file.truncate(end)


def _tensors(source: Path, config: dict[str, Any], quantisation: Quantisation) -> list[_Tensor]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = []
    for file in sorted(source.glob("*.safetensors")):
        with safe_open(file, framework="numpy") as weights:
            for published_name in sorted(weights.keys()):
                shape = weights.get_slice(published_name).get_shape()
                name = str(names.get_name(published_name, try_suffixes=(".weight",)))
                own = quantisation
                if len(shape) == 1:
                    own = Quantisation.F32
                elif not name.startswith("blk."):
                    # The embeddings also choose each word, and suffer most from rounding.
                    own = Quantisation.Q8_0
                tensors.append(_Tensor(file, published_name, name, shape, own))
    return tensors


def _quantised(tensor: _Tensor, config: dict[str, Any]) -> bytes:
    with safe_open(tensor.file, framework="numpy") as weights:
        values = weights.get_tensor(tensor.published_name)
    if tensor.name.endswith("attn_q.weight"):
        values = _interleaved(values, config["num_attention_heads"])
    elif tensor.name.endswith("attn_k.weight"):
        values = _interleaved(values, config["num_key_value_heads"])
    slices = (values[row : row + _ROWS_AT_ONCE] for row in range(0, len(values), _ROWS_AT_ONCE))
    return b"".join(
        gguf.quantize(rows.astype(np.float32), tensor.quantisation).tobytes() for rows in slices
    )


def _interleaved(values: Any, heads: int) -> Any:
    """llama.cpp rotates neighbouring rows of a head, where the publisher pairs its two halves."""
    halves = values.reshape(heads, 2, -1, values.shape[-1])
    return halves.swapaxes(1, 2).reshape(values.shape)


def _header(source: Path, config: dict[str, Any], tensors: list[_Tensor], scratch: Path) -> bytes:
    """All that comes before the first tensor's values."""
    architecture, word_splitter = _FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(scratch, architecture)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_pre(word_splitter)
    _add_vocabulary(writer, source, config)
    for tensor in tensors:
        size = int(np.prod(tensor.stored_shape))
        writer.add_tensor_info(
            tensor.name, tensor.stored_shape, np.dtype(np.uint8), size, tensor.quantisation
        )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    header = scratch.read_bytes()
    scratch.unlink()
    return header + bytes(-len(header) % gguf.GGUF_DEFAULT_ALIGNMENT)


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(source / "tokenizer.json")
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(tokens, gguf.TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        is_control = added["special"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if is_control else gguf.TokenType.USER_DEFINED
    numbers = range(config["vocab_size"])
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([tokens[number] for number in numbers])
    writer.add_token_types([kinds[number] for number in numbers])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    template = _read_json(source / "tokenizer_config.json").get("chat_template")
    template = template or (source / "chat_template.jinja").read_text("utf-8")
    writer.add_chat_template(_LEFT_OUT.sub("", template))


def _read_json(path: Path) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(path.read_text("utf-8"))
    return found
