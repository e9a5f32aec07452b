"""The process in which llama.cpp runs, so that its crashes, logs and signals stay its own.

It reads a line of JSON that says what to load, answers with a line that says where it listens, and
ends when its input is closed: that is, with the program that started it, however that one ends.
"""

import json
import os
import shutil
import sys
import threading
from typing import Any

# A prompt is read this many tokens at a time, and can be stopped between two batches.
_BATCH = 64
# When a prompt of another form comes, the last one is kept aside in this much memory.
_SAVED_PROMPTS_MIB = 96


def _parameters(order: dict[str, Any], *, has_gpu: bool) -> Any:
    import xllamacpp

    parameters = xllamacpp.CommonParams()
    parameters.model.path = order["file"]
    parameters.n_ctx = order["window"]
    parameters.n_batch = parameters.n_ubatch = _BATCH
    parameters.cache_ram_mib = _SAVED_PROMPTS_MIB
    # The weights are rearranged for the processor, so a mapped file would count twice.
    parameters.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
    parameters.cpuparams.n_threads = parameters.cpuparams_batch.n_threads = order["threads"]
    if not has_gpu:
        # On a processor, plain attention is the faster one.
        disabled = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        parameters.flash_attn_type = disabled
    parameters.slot_save_path = order["openings"] + os.sep
    parameters.hostnames = [order["host"]]
    parameters.api_keys = [order["key"]]
    parameters.ui = parameters.endpoint_slots = parameters.warmup = False
    parameters.offline = True
    return parameters


def _end_with_parent(folder: str) -> None:
    sys.stdin.read()
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def main() -> None:
    """Serve the model that the first line of input names."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    order = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_end_with_parent, args=[order["folder"]], daemon=True)
    watcher.start()

    import xllamacpp

    processor = xllamacpp.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_CPU
    devices = xllamacpp.get_device_info()
    gpus = [device["description"] for device in devices if device["type"] != processor]
    server = xllamacpp.Server(_parameters(order, has_gpu=bool(gpus)))
    features = xllamacpp.get_system_info()
    started = {"address": server.listening_address, "features": features, "gpus": gpus}
    print(json.dumps(started), file=replies, flush=True)
    watcher.join()


if __name__ == "__main__":
    main()
