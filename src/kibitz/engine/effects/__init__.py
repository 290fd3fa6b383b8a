"""Running coroutines in CPython: their stack, the choices that they wait for, and their secrets."""
