"""A designer's game as text: its file, and the modules and decks that it reads from beside it.

The very text that is run is hashed and kept, so a game can be stored with a table, or sent to
another machine, whatever happens to the files meanwhile.
"""

import builtins
import hashlib
import linecache
import secrets
import sys
import time
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NoReturn

from kibitz.engine import limits
from kibitz.engine.analysis import ordered_sets
from kibitz.engine.analysis.coroutines.splitting import split_when_defined
from kibitz.engine.analysis.error_hints import explain_syntax_error
from kibitz.engine.analysis.instrumentation import compile_instrumented
from kibitz.engine.analysis.problems import Problems
from kibitz.engine.analysis.source import LOADER, MODULE_PREFIX, TREE, error_at_line
from kibitz.engine.components.cards import CARD_EDITOR
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.loader.card_editor import CardEditor
from kibitz.engine.loader.spreadsheets.grid import WORKBOOK
from kibitz.engine.loader.spreadsheets.summary import MapSummary, Summary
from kibitz.util.errors import KibitzError
from kibitz.util.files import read_limited
from kibitz.util.parsing import parsed


@dataclass(frozen=True)
class Bundle:
    """Each file's content, by its path from the game's folder. The game's own file is first."""

    files: tuple[tuple[str, bytes], ...]

    @property
    def name(self) -> str:
        return self.files[0][0]

    @property
    def version(self) -> str:
        """A hash of the files. It ignores a BOM, the style of line ends and the game's name."""
        digest = hashlib.sha256(_normalise(self.files[0][1]))
        for name, content in sorted(self.files[1:]):
            digest.update(
                b"\0%b\0%b" % (name.encode(), hashlib.sha256(_normalise(content)).digest())
            )
        return f"sha256:{digest.hexdigest()}"

    def matches_disk(self, folder: Path) -> bool:
        try:
            return all(_from_disk(folder / name) == content for name, content in self.files)
        except KibitzError:
            return False


class BundleLoader:
    """Runs a game's files, from a folder or from a bundle, and notes each one that it reads."""

    def __init__(
        self, origin: Path | Bundle, *stand_ins: ModuleType, editor: CardEditor | None = None
    ) -> None:
        """`stand_ins` are imported in place of the modules of their names."""
        self._stand_ins = {module.__name__: module for module in stand_ins}
        self._editor = editor
        self._stored = dict(origin.files) if isinstance(origin, Bundle) else None
        self._prefix = MODULE_PREFIX + secrets.token_hex(8)
        # Stored files get a folder that exists nowhere, so that no traceback quotes other text.
        self.path = origin if isinstance(origin, Path) else Path(f"<{self._prefix}>", origin.name)
        self._read: dict[str, bytes] = {}
        self._compiled: dict[str, tuple[CodeType, dict[str, Any], list[str]]] = {}
        self.modules: dict[str, ModuleType] = {}
        self.sheets: list[Summary | MapSummary] = []  # one for each sheet that is read
        self._builtins = vars(builtins) | {"__import__": self._import, "input": _no_input}
        self._builtins |= ordered_sets.BUILT_INS
        self._finished = False

    def run(self) -> tuple[ModuleType, Bundle]:
        """Run the game's files afresh. Their code is compiled only the first time."""
        self.unload()
        self.modules, self._finished = {}, False
        try:
            with Budget():
                module = self._module(self.path.name)
            problems = Problems()
            for each in self.modules.values():
                problems.take_from(vars(each))
            problems.raise_any()
        except BaseException:  # Leave nothing behind, since a server keeps trying a broken file.
            self.unload()
            raise
        self._finished = True
        return module, self.bundle

    def unload(self) -> None:
        """Remove the game's modules from Python's caches, so that they can be freed."""
        for module in self.modules.values():
            sys.modules.pop(module.__name__, None)
        if self._stored:
            for name in self.modules:
                linecache.cache.pop(str(self.path.with_name(name)), None)

    @property
    def bundle(self) -> Bundle:
        """The files that have been read so far."""
        return Bundle(tuple(self._read.items()))

    def read(self, name: str) -> bytes:
        """The content of a file, named by its path from the game's folder."""
        if name not in self._read:
            if self._finished:
                raise RulesError(
                    f"load {name} at the top of the file, not while the game is played"
                )
            if len(self._read) >= limits.GAME_FILES:
                raise RulesError(f"a game has at most {limits.GAME_FILES} files")
            if self._stored is None:
                self._read[name] = _from_disk(self.path.parent / name)
            elif name in self._stored:
                self._read[name] = self._stored[name]
            else:
                raise RulesError(f"{name} is not among the game's files")
        return self._read[name]

    def _import(
        self, name: str, scope: Any = None, _: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        if name in self._stand_ins:
            return self._stand_ins[name]
        file = f"{name}.py"
        beside = file in self._stored if self._stored else (self.path.parent / file).is_file()
        # A game called random.py or kibitz.py must not hide the real one.
        if beside and name != "kibitz" and name not in sys.stdlib_module_names:
            return self._module(file)
        import_ = self._editor.import_ if self._editor else builtins.__import__
        return import_(name, scope, None, wanted, level)

    def _module(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        file = str(self.path.with_name(name))
        if name not in self._compiled:
            self._compiled[name] = self._compile(name, file)
        code, scope, lines = self._compiled[name]
        module = ModuleType(f"{self._prefix}_{len(self.modules)}")
        vars(module).update(scope)
        self.modules[name] = sys.modules[module.__name__] = module
        linecache.cache[file] = (sum(map(len, lines)), None, lines, file)
        exec(code, vars(module))
        return module

    def _compile(self, name: str, file: str) -> tuple[CodeType, dict[str, Any], list[str]]:
        """Return a module's code, the globals that it starts with, and its lines."""
        content = self.read(name)
        scope: dict[str, Any] = {"__file__": file, "__builtins__": self._builtins, LOADER: self}
        if self._editor:
            scope[CARD_EDITOR] = self._editor
        try:
            text = decode_source(content)  # drops a BOM and makes line ends plain
            scope[TREE], tree = parsed(text, file), parsed(text, file)
            code = compile_instrumented(split_when_defined(tree, file, scope), file, scope)
        except SyntaxError as error:
            raise error_at_line(file, error.lineno or 1, explain_syntax_error(error.msg)) from None
        except ValueError:
            raise RulesError(f"{name} is not Python text. Save it as UTF-8.") from None
        return code, scope, text.splitlines(keepends=True)


def _no_input(prompt: object = "") -> NoReturn:
    raise RulesError("rules can't wait for input(); make the choice a move, and ask() for it")


def _no_sleep(seconds: object = 0) -> NoReturn:
    raise RulesError("rules can't wait in sleep(); to slow the bots down, set the table's pace")


SLEEPLESS_TIME = ModuleType("time")  # what rules get when they import `time`
vars(SLEEPLESS_TIME).update(vars(time), sleep=_no_sleep)


def _from_disk(path: Path) -> bytes:
    return read_limited(path, limits.GAME_FILE_BYTES, "game file")


def _normalise(content: bytes) -> bytes:
    if content.startswith(WORKBOOK):  # A workbook has no lines, so every byte counts.
        return content
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
