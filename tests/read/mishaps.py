"""Readers that go wrong in a worker, in the way that a file's name says."""

import ctypes
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from renvoi._library import reading


def read_file(name, data, title):
    match Path(name).stem:
        case "segfault":
            ctypes.string_at(0)
        case "asleep":
            time.sleep(600)
        case "greedy":
            hoard = b"x" * 300_000_000
            time.sleep(len(hoard))
        case "mistaken":
            raise ZeroDivisionError
        case "talkative":
            os.write(1, b"a word from a library\n")
        case "spinning":
            Path(data.decode()).write_text(f"{os.getpid()}\n")
            re.match(r"(a*)*b", "a" * 99)
        case "delegating":
            program = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
            Path(data.decode()).write_text(f"{os.getpid()} {program.pid}\n")
            program.wait()
        case "waiting":
            while not os.path.exists(data):
                time.sleep(0.01)
        case "waking":
            Path(data.decode()).touch()
    return reading.read_file(name, data, title)
