"""A differential fuzzer: random programs must do the same in CPython and compiled.

`grammar` says what a program may contain, `writing` makes one, `running` plays it both ways, and
`shrinking` cuts down one that fails. `native` runs a program as Python's own coroutines.
For a long run:

    PYTHONPATH=tests .venv/bin/python -m differential
"""
