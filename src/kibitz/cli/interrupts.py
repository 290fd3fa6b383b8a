"""Makes Ctrl-C work where Python alone would not.

Python acts on a signal only when its main thread runs Python, and never stops another thread. So a
thread of ours waits for the signal, and cancels any rules that are still running a moment later.
"""

import signal
import socket
import threading
import time

from kibitz.engine.guards.budget import cancel_tokens

_GRACE_SECONDS = 1


def cancel_on_interrupt() -> None:
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while reader.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(_GRACE_SECONDS)
        for token in list(cancel_tokens):
            token.cancel()

    threading.Thread(target=watch, name="kibitz-interrupts", daemon=True).start()
