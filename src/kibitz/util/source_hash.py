"""A hash of Kibitz's own code, which ignores comments, docstrings and formatting.

It covers the definitions that are asked for, and every top-level definition that they lead to by
name. Parsing is slow, so each module's summary is kept in the cache until its file changes.
"""

import ast
import functools
import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kibitz.util import IMPORTED_AT
from kibitz.util.errors import KibitzError
from kibitz.util.files import write_whole
from kibitz.util.parsing import parsed
from kibitz.util.paths import cache_folder

_PACKAGE = Path(__file__).parents[1]
_ALWAYS = ""  # in place of a name, for statements that bind none and so matter to the whole module


class _ModuleSummary(NamedTuple):
    file_digest: str
    imports: dict[str, str]  # the dotted name that each imported name stands for
    definitions: dict[str, tuple[str, list[str]]]  # by name: a digest, and the dotted names it uses


@functools.cache
def source_hash(*roots: str) -> str:
    """Each root is the dotted name of a package, a module or a top-level definition in Kibitz.

    The result is the same on any machine. If a file has been edited since Kibitz was imported, it
    may not be the code that is running, so the result is one that no other process will give.
    """
    summaries = _Summaries()
    found: dict[str, str] = {}
    seen, waiting = set(roots), list(roots)
    while waiting:
        for name, (digest, uses) in summaries.definitions(waiting.pop()):
            found[name] = digest
            waiting += set(uses) - seen
            seen.update(uses)
    summaries.save()
    return _digest(repr((sorted(found.items()), summaries.edited and IMPORTED_AT)).encode())


class _Summaries:
    """The summaries of the package's modules, each checked against its file when first used."""

    def __init__(self) -> None:
        self.edited = False
        own_version = _digest(bytes(_PACKAGE) + Path(__file__).read_bytes())
        self._path = cache_folder() / "sources" / f"{own_version}.json"
        self._current: dict[str, _ModuleSummary] = {}
        try:
            stored = json.loads(self._path.read_bytes())
            self._stored = {module: _ModuleSummary(*parts) for module, parts in stored.items()}
        except (OSError, ValueError):
            self._stored = {}

    def definitions(self, dotted: str) -> Iterator[tuple[str, tuple[str, list[str]]]]:
        """The definitions that a dotted name stands for, each with its full name."""
        parts, depth = tuple(dotted.split(".")[1:]), 0
        while depth < len(parts) and parts[depth] in _module_names(_PACKAGE, parts[:depth]):
            depth += 1
        attributes = parts[depth:]
        for module, file in _modules(_PACKAGE, parts[:depth], whole=not attributes):
            _, imports, known = self._summary(module, file)
            for name in known.keys() & {_ALWAYS, attributes[0]} if attributes else known:
                yield f"{module}.{name}", known[name]
            if attributes and (target := imports.get(attributes[0], "")).startswith("kibitz."):
                yield f"{module}.{attributes[0]} (imported)", (target, [target])

    def save(self) -> None:
        if any(self._stored.get(module) is not new for module, new in self._current.items()):
            with suppress(OSError, KibitzError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self._path, json.dumps(self._stored | self._current))

    def _summary(self, module: str, file: Path) -> _ModuleSummary:
        if module not in self._current:
            content, summary = file.read_bytes(), self._stored.get(module)
            self.edited |= IMPORTED_AT < file.stat().st_mtime <= time.time()
            if summary is None or summary.file_digest != _digest(content):
                summary = _summarise(module, content)
            self._current[module] = summary
        return self._current[module]


@functools.cache
def _module_names(package: Path, parts: tuple[str, ...]) -> set[str]:
    """A listing is exact, where some file systems would take `Game` for `game`."""
    path = package.joinpath(*parts)
    return {entry.name.removesuffix(".py") for entry in path.iterdir()} if path.is_dir() else set()


@functools.cache
def _modules(package: Path, parts: tuple[str, ...], *, whole: bool) -> list[tuple[str, Path]]:
    """A module's name and file, or those of a package's `__init__`, or of all that is in it."""
    path = package.joinpath(*parts)
    if not path.is_dir():
        files = [path.with_suffix(".py")]
    else:
        files = list(path.rglob("*.py")) if whole else [path / "__init__.py"]
    names = (file.relative_to(package).with_suffix("").parts for file in files)
    return [(".".join(["kibitz", *name]), file) for name, file in zip(names, files, strict=True)]


def _summarise(module: str, content: bytes) -> _ModuleSummary:
    imports: dict[str, str] = {}
    tokens: dict[str, list[str]] = defaultdict(list)
    uses: dict[str, set[str]] = defaultdict(set)
    for statement in filter(_is_code, parsed(content).body):
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.update(_imports(statement))
            continue
        own_tokens, own_uses = list[str](), set[str]()
        _flatten(statement, own_tokens, own_uses)
        for name in set(_bound_names(statement)) or [_ALWAYS]:
            tokens[name] += own_tokens
            uses[name] |= own_uses

    def in_full(used: str) -> Iterator[str]:
        """`c.ITEMS` leads to that one constant, and not to the whole module that `c` stands for."""
        first, dot, rest = used.partition(".")
        if first in tokens:
            yield f"{module}.{first}"
        if first in imports or first == "kibitz":
            yield f"{imports.get(first, first)}{dot}{rest}"

    definitions = {}
    for name, own_tokens in tokens.items():
        targets = sorted({target for used in uses[name] for target in in_full(used)})
        ours = [target for target in targets if target.startswith("kibitz.")]
        definitions[name] = _digest(repr((own_tokens, targets)).encode()), ours
    return _ModuleSummary(_digest(content), imports, definitions)


def _flatten(node: object, tokens: list[str], uses: set[str]) -> None:
    """List a tree without its positions and docstrings, and collect the dotted names in it."""
    if isinstance(node, ast.Name | ast.Attribute) and (dotted := _dotted_name(node)):
        tokens.append(dotted)
        uses.add(dotted)
    elif isinstance(node, ast.AST):
        if isinstance(node, ast.Import | ast.ImportFrom):
            uses.update(target for _, target in _imports(node))
        tokens.append(f"({type(node).__name__}")
        for field, value in ast.iter_fields(node):
            if value is not None and value != []:  # Python's versions differ in their empty fields
                tokens.append(f"{field}=")
                for item in filter(_is_code, value) if isinstance(value, list) else [value]:
                    _flatten(item, tokens, uses)
        tokens.append(")")
    else:
        tokens.append(repr(node))


def _dotted_name(node: ast.expr) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _dotted_name(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def _bound_names(node: ast.AST) -> Iterable[str]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [name for name, _ in _imports(node)]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return [node.id]
    if isinstance(node, ast.comprehension):
        return []
    return [name for child in ast.iter_child_nodes(node) for name in _bound_names(child)]


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that the statement binds, and the dotted name of what it is bound to."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"
        else:
            package = alias.name.partition(".")[0]
            yield alias.asname or package, alias.name if alias.asname else package


def _is_code(node: object) -> bool:
    return not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
