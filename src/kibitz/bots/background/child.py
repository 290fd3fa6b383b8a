"""Learning one course in a child process, at a low priority.

The game goes to the child as the text that the parent ran, and the model comes back through a pipe.
So learning needs neither the game's file nor a cache that can be written.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace

from kibitz.bots.background import models
from kibitz.bots.learn.course import Course
from kibitz.bots.learn.model import Model
from kibitz.compiler.backend.vectors import new_matrix
from kibitz.compiler.machine import Machine
from kibitz.engine.guards.budget import Cancelled, meter
from kibitz.engine.loader.registry import LoadedGame
from kibitz.engine.model.spelling import to_json
from kibitz.util.cache_entries import short_hash
from kibitz.util.errors import KibitzError
from kibitz.util.source_hash import source_hash

_COMMAND = [sys.executable, "-P", "-c", f"from {__name__} import serve_parent; serve_parent()"]
_NICENESS = 10  # Any lower, and a busy machine would hardly ever finish a course.


def learn(game: LoadedGame, course: Course) -> Model:
    """Blocks until the model is learnt, or until this thread's `CancelToken` is cancelled."""
    options = to_json(vars(course.options))
    request = pickle.dumps((game, course.players, options, course.effort, _fingerprint(course)))
    token, process = meter.cancel_token, _start()
    assert process.stdin is not None
    assert process.stdout is not None
    answer, token.on_cancel = b"", process.kill
    with suppress(OSError), process:
        if not token.cancelled:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            answer = process.stdout.read()
            process.wait()  # Closing its input first would tell it that the parent has gone.
    token.on_cancel = None
    if token.cancelled:
        raise Cancelled
    if process.wait() or not answer:
        raise KibitzError(f"The process that was learning it ended with code {process.returncode}.")
    outcome: Model | str = pickle.loads(answer)
    if isinstance(outcome, str):
        raise KibitzError(outcome)
    weights = new_matrix(len(outcome.weights))  # Kernels need its rows to be aligned.
    weights[:] = outcome.weights
    return replace(outcome, weights=weights)


def _start() -> subprocess.Popen[bytes]:
    """A process group of its own keeps Ctrl-C from the child.

    It stays in this session, because Linux weighs a priority only against others in the session.
    """
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    if sys.platform == "win32":
        flags = subprocess.IDLE_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(
            _COMMAND, stdin=pipe, stdout=pipe, stderr=nowhere, creationflags=flags
        )
    process = subprocess.Popen(_COMMAND, stdin=pipe, stdout=pipe, stderr=nowhere, process_group=0)
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, process.pid, _NICENESS)
    return process


def _fingerprint(course: Course) -> str:
    """A model holds addresses in a machine's memory, so both processes must build the same one."""
    machine = Machine(course.spec, course.players, course.options)
    return short_hash(f"{source_hash(models.__name__)} {machine.description()}")


def serve_parent() -> None:
    """The child's side. It answers with a model, or with the reason that there is none."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Rules may print.
    request = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    outcome: Model | str
    try:
        outcome = _learn_here(*pickle.loads(request))
    except Exception as error:
        outcome = str(error) if isinstance(error, KibitzError) else repr(error)
    with output:
        pickle.dump(outcome, output)
    os._exit(0)


def _exit_with_parent() -> None:
    """The parent holds standard input open, and the system closes it however the parent ends."""
    os.read(0, 1)
    os._exit(1)


def _learn_here(
    game: LoadedGame, players: int, options: object, effort: float, fingerprint: str
) -> Model:
    course = Course.of(game.spec, players, game.spec.checked_options(options), effort)
    if _fingerprint(course) != fingerprint:
        raise KibitzError(
            "Kibitz has changed since it was started, or the game differs each time it is loaded."
        )
    models.make_room(course)
    model = course.learn()
    models.warm_up(course, model)  # This saves the parent from compiling at its own priority.
    return model
