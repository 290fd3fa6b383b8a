"""How much of the machine this process may use."""

import os


def core_count() -> int:
    available = getattr(os, "sched_getaffinity", None)
    return len(available(0)) if available else os.cpu_count() or 1
