"""Making Ctrl-C work where Python alone would not.

Python acts on a signal only when its main thread runs Python, and never stops another thread. So a
thread of ours hears of the signal, and stops any rules that are still running a moment later.
"""

import signal
import socket
import threading
import time

from kibitz.engine.guards.budget import brakes

_GRACE_SECONDS = 1


def brake_on_interrupt() -> None:
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while heard.recv(1)[0] != signal.SIGINT:
            pass
        time.sleep(_GRACE_SECONDS)
        for brake in list(brakes):
            brake.pull()

    threading.Thread(target=watch, name="kibitz-interrupts", daemon=True).start()
