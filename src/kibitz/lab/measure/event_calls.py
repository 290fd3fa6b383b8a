"""Finds the calls of a game's `say`, `tell` and `end` in the text of its files.

Whole files are read, so it does not matter how a function is held or reached.
"""

import ast
import inspect
import linecache
import sys
from collections.abc import Iterator
from importlib.util import decode_source
from types import ModuleType
from typing import NamedTuple

from kibitz.engine.analysis.source import LOADER, VOCABULARY
from kibitz.engine.model.game import Game
from kibitz.engine.model.spec import GameSpec
from kibitz.util.parsing import parsed

_METHODS = {name: inspect.signature(getattr(Game, name)) for name in ("say", "tell", "end")}
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef
_USUAL_NAMES = {"game", "g"}


class EventCall(NamedTuple):
    file: str
    lines: range
    method: str
    text: ast.expr
    cap: ast.expr | None
    winners: ast.expr | None
    conditions: tuple[str, ...]  # the test of each `if` around the call, innermost first


class _Part(NamedTuple):
    """A statement at the top of a module, or in a class that is there."""

    module: ModuleType
    owner: object  # the class that it is in, or None
    node: ast.stmt


def event_calls(spec: GameSpec) -> Iterator[EventCall]:
    parts = _parts_in_use(spec, [part for module in _modules(spec) for part in _parts(module)])
    receivers = _Receivers(spec, parts)
    for part in parts:
        aliases = {
            target.id: node.value
            for node in ast.walk(part.node)
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
        }
        for call, conditions, owner in _calls(part.node, (), part.owner):
            callee = call.func
            if isinstance(callee, ast.Name):  # as after `say = self.say`
                callee = aliases.get(callee.id, callee)
            if not (isinstance(callee, ast.Attribute) and callee.attr in _METHODS):
                continue
            given = _arguments(callee.attr, call)
            text = given.get("text") or given.get("reason")
            if text and receivers.is_game(callee, part._replace(owner=owner)):
                lines = range(call.lineno, (call.end_lineno or call.lineno) + 1)
                file = str(part.module.__file__)
                cap, winners = given.get("cap"), given.get("winners")
                yield EventCall(file, lines, callee.attr, text, cap, winners, conditions)


def _modules(spec: GameSpec) -> list[ModuleType]:
    """Return a designer's modules, and those of each built-in game that this one is or extends."""
    found: list[ModuleType] = []
    for cls in spec.cls.__mro__:
        module = spec.module if cls is spec.cls else sys.modules.get(cls.__module__)
        if module is None or module.__name__.startswith(VOCABULARY):
            continue
        if loader := vars(module).get(LOADER):
            found += loader.modules.values()
        elif module.__name__.startswith("kibitz."):
            package = f"{module.__package__}."
            found += [one for name, one in sys.modules.copy().items() if name.startswith(package)]
        elif issubclass(cls, Game):
            found.append(module)
    return list(dict.fromkeys(found))


def _parts(module: ModuleType) -> Iterator[_Part]:
    if loader := vars(module).get(LOADER):  # It has the text that was run, even after an edit.
        name = next(name for name, one in loader.modules.items() if one is module)
        text = decode_source(loader.read(name))
    else:
        text = "".join(linecache.getlines(str(module.__file__)))
    for node in parsed(text).body:
        if isinstance(node, ast.ClassDef):
            yield from (_Part(module, vars(module).get(node.name, node), one) for one in node.body)
        elif not isinstance(node, ast.Import | ast.ImportFrom):
            yield _Part(module, None, node)


def _parts_in_use(spec: GameSpec, parts: list[_Part]) -> list[_Part]:
    """Leave out the methods that this game does not have, and the helpers that only they name."""
    named = {name for part in parts for name in _names_in(part.node)}

    def in_doubt(part: _Part) -> bool:
        if not isinstance(part.node, _FUNCTION):
            return False
        if part.owner is None:  # A decorator may have stored it somewhere.
            return part.node.name in named and not part.node.decorator_list
        return _is_overridden(spec, part.owner, part.node.name)

    ours = [part for part in parts if not _is_other_game(spec, part.owner)]
    kept, waiting = [p for p in ours if not in_doubt(p)], [p for p in ours if in_doubt(p)]
    for part in kept:  # The list grows as more is reached.
        names = set(_names_in(part.node))
        reached = [one for one in waiting if names & _names_for(one, parts)]
        waiting = [one for one in waiting if one not in reached]
        kept += reached
    return kept


def _names_for(part: _Part, parts: list[_Part]) -> set[str]:
    """Return the ways to name a helper, or an overridden method."""
    assert isinstance(part.node, _FUNCTION)
    name = part.node.name
    if not isinstance(part.owner, type):
        return {name}
    heirs = {p.owner for p in parts if isinstance(p.owner, type) and part.owner in p.owner.__mro__}
    return {f"super.{name}", *(f"{heir.__name__}.{name}" for heir in heirs)}


def _names_in(root: ast.AST) -> Iterator[str]:
    for node in ast.walk(root):
        match node:
            case ast.Name(id=name) | ast.Constant(value=str(name)):
                yield name
            case ast.Attribute(value=owner, attr=name):
                yield name
                yield f"{_last_name(owner.func if isinstance(owner, ast.Call) else owner)}.{name}"


def _is_overridden(spec: GameSpec, owner: object, name: str) -> bool:
    first = next((cls for cls in spec.cls.__mro__ if name in vars(cls)), owner)
    return owner in spec.cls.__mro__ and first is not owner


def _is_other_game(spec: GameSpec, owner: object) -> bool:
    return isinstance(owner, type) and issubclass(owner, Game) and owner not in spec.cls.__mro__


def _calls(
    node: ast.AST, conditions: tuple[str, ...], owner: object
) -> Iterator[tuple[ast.Call, tuple[str, ...], object]]:
    """Yield each call, with the conditions around it and the class that it is in."""
    match node:
        case ast.Call():
            yield node, conditions, owner
        case ast.If(test=test):
            conditions = (ast.unparse(test), *conditions)
        case ast.ClassDef():
            owner = node
    for child in ast.iter_child_nodes(node):
        yield from _calls(child, conditions, owner)


def _arguments(method: str, call: ast.Call) -> dict[str, ast.expr]:
    """Return the arguments by name, or none if the game's method could not take them."""
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    try:
        return _METHODS[method].bind(None, *call.args, **keywords).arguments
    except TypeError:
        return {}


def _last_name(node: ast.expr) -> str:
    """Return `game` for both `game` and `self.game`."""
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")


class _Receivers:
    """Tells whether the object before `.say` is the game, from how the files use its name."""

    def __init__(self, spec: GameSpec, parts: list[_Part]) -> None:
        self._classes = spec.cls.__mro__
        nodes = [node for part in parts for node in ast.walk(part.node)]
        self._elsewhere = {  # the names of the attributes that other objects may have
            name
            for part in parts
            for node in ast.walk(part.node)
            if (name := self._attribute_defined(node, part))
        }
        telling = {*dir(spec.cls), *spec.fields, "players", "seats", "options"}
        telling -= {*self._elsewhere, *_METHODS, *dir(object)}
        class_names = {cls.__name__ for cls in self._classes}
        self._games, self._others = set(_USUAL_NAMES), set[str]()
        for node in nodes:
            match node:
                case ast.Attribute(value=value, attr=name) if name in telling:
                    self._games.add(_last_name(value))
                case ast.arg(arg=name, annotation=ast.expr() as kind):
                    is_game = ast.unparse(kind).strip("'").rpartition(".")[2] in class_names
                    (self._games if is_game else self._others).add(name)
                case ast.Assign(targets=[target], value=ast.Call()):
                    self._others.add(_last_name(target))
                case ast.NamedExpr(target=target, value=ast.Call()):
                    self._others.add(_last_name(target))

    def is_game(self, callee: ast.Attribute, part: _Part) -> bool:
        receiver, name = callee.value, _last_name(callee.value)
        if name == "self":
            return part.owner is None or part.owner in self._classes
        if isinstance(receiver, ast.Call) and _last_name(receiver.func) == "super":
            return part.owner in self._classes
        if not name:
            return False
        if name in self._games:
            return True
        is_global = isinstance(receiver, ast.Name) and name in vars(part.module)
        return not (is_global or name in self._others or callee.attr in self._elsewhere)

    def _attribute_defined(self, node: ast.AST, part: _Part) -> str | None:
        if part.owner is None or part.owner in self._classes:
            is_own = node is part.node and part.owner is not None
            return node.name if isinstance(node, _FUNCTION) and not is_own else None
        match node:
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                return name
            case ast.AnnAssign(target=ast.Name(id=name)):
                return name
            case ast.Attribute(value=ast.Name(id="self"), attr=name, ctx=ast.Store()):
                return name
        return None
