"""A real model server on loopback, with a real model too small to answer well."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import httpx2
from huggingface_hub import snapshot_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
http = httpx2.Client(trust_env=False, timeout=600)


def free_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return unused.getsockname()[1]


@contextmanager
def running(command, ready, folder, environment=None):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        try:
            while True:
                assert process.poll() is None, (folder / "log").read_text()[-2000:]
                try:
                    if http.get(ready).is_success:
                        break
                except httpx2.TransportError:
                    pass
                time.sleep(0.2)
            yield
        finally:
            process.terminate()
            process.wait()


@contextmanager
def ollama_with_a_model(work):
    """Gives its address. The model is named `smol`."""
    address = f"127.0.0.1:{free_port()}"
    own = {"HOME": str(work), "OLLAMA_MODELS": str(work / "models"), "OLLAMA_HOST": address}
    environment = {**os.environ, **own, "OLLAMA_NO_CLOUD": "1"}
    files = snapshot_download(MODEL, revision=REVISION, allow_patterns=["*.json", "*.safetensors"])
    shutil.copytree(files, work / "weights")
    (work / "Modelfile").write_text("FROM ./weights\n")
    with running(["ollama", "serve"], f"http://{address}", work, environment):
        subprocess.run(["ollama", "create", "smol"], cwd=work, env=environment, check=True)
        yield f"http://{address}"
