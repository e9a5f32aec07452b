"""How many cores this process may use, which a container or `taskset` can make fewer than all."""

import os
import sys

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
