"""Run a module in the checkout's own virtual environment, setting that up first if need be.

Usage: python scripts/environment.py [--dev] MODULE [ARGUMENTS]
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def extras_for(arguments: list[str]) -> list[str]:
    """Each is installed when a command first needs it."""
    words = " ".join(arguments).lower().replace("=", " ")
    flags = {"postgres": "--database postgres", "cluster": "--cluster "}
    commands = [extra for extra in ("irc", "discord", "tune", "print") if arguments[:1] == [extra]]
    return commands + [extra for extra, flag in flags.items() if flag in words]


def set_up(extra: str) -> None:
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + bytes(ROOT)).hexdigest()
    stamp = VENV / "installed"
    installed = stamp.read_text("utf-8").split() if PYTHON.exists() and stamp.exists() else []
    if digest in installed and (not extra or {extra, "dev"} & set(installed)):
        return
    what = f"Adding the {extra} extra to" if digest in installed else "Setting up Kibitz in"
    print(f"{what} .venv (about a minute, the first time only)", file=sys.stderr)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = f".[{extra}]" if extra else "."
    steps = [[*pip, "--constraint", "constraints.txt", "--editable", target]]
    if not installed:  # one that works may be in use, or be of another Python than this
        orphaned = stamp.exists() and not PYTHON.exists()  # its Python was upgraded or removed
        steps.insert(0, [sys.executable, "-m", "venv", *["--clear"] * orphaned, str(VENV)])
    for step in steps:
        if subprocess.call(step, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
            sys.exit("Set-up failed, for the reason given above.")
    stamp.write_text(" ".join([*(installed if digest in installed else [digest]), extra]), "utf-8")


def main() -> None:
    arguments = sys.argv[1:]
    dev = arguments[:1] == ["--dev"]
    with Path(__file__).open("rb") as lock:  # two first runs at once take turns
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        for extra in ["dev"] if dev else extras_for(arguments[1:]) or [""]:
            set_up(extra)
    command = [str(PYTHON), "-P", "-m", *arguments[dev:]]
    if os.name == "nt":  # its exec does not keep the console
        if dev:
            os.environ["PYTHONUTF8"] = "1"  # the tests read and write files without saying how
        signal.signal(signal.SIGINT, lambda *_: None)  # or Ctrl-C would kill it before it saves
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main()
