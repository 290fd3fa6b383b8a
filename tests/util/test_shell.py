"""The commands that Kibitz prints can be pasted."""

import shlex

from kibitz.util.shell import command_line


def test_a_posix_shell_reads_back_the_same_words(monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    words = ["kibitz", "play", "Ann's game.py", "pydle[sasl]>=1.2"]
    assert shlex.split(command_line(*words)) == words


def test_on_windows_a_path_is_left_bare_and_quotes_are_double(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    line = command_line(r"C:\Python\python.exe", r"C:\My Games\a.py", "optuna>=4.0")
    assert line == r'C:\Python\python.exe "C:\My Games\a.py" "optuna>=4.0"'
