"""Whether this machine can run kernels. Nothing imports Numba until this has been asked."""

import functools

from kibitz.compiler.backend import interpreter

_REMEDY = "Reinstall Kibitz with pip, which installs a version of Numba that it can use."


def why_unavailable() -> str | None:
    """Why nothing can be compiled here, if that is so. Every game then plays as a match does."""
    return None if interpreter.is_on() else _why_numba_fails()


@functools.cache
def _why_numba_fails() -> str | None:
    try:
        import numba

        from kibitz.compiler.backend import numba_internals
    except Exception as error:  # A broken install raises OSError, among others.
        return f"Numba can't be imported: {str(error).rstrip('.')}. {_REMEDY}"
    if numba.config.DISABLE_JIT:
        return "Numba is turned off by NUMBA_DISABLE_JIT."
    if part := numba_internals.missing_part():
        return f"Numba {numba.__version__} lacks a part that Kibitz uses ({part}). {_REMEDY}"
    return None
