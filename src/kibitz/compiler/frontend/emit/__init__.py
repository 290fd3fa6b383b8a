"""The emitter, and the building blocks of generated code: accesses, loops, branches and calls."""
