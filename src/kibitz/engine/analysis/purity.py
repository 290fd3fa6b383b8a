"""Proving that some code changes nothing, so that it can be left out.

The proof looks at all the designer's code that the names in it could lead to: through tables,
modules, classes, cards and closures. Whatever it is unsure of counts as a change, and is run.
"""

import ast
import functools
import inspect
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from kibitz.engine.analysis.source import MODULE_PREFIX, VOCABULARY, definition_of, outer_names
from kibitz.engine.components.cards import CardGroup
from kibitz.engine.errors import RulesError

# These are all the methods that change a container or the game.
_CONTAINER_MUTATORS = {
    *(name for cls in (list, deque, dict, set) for name in dir(cls)),
    *("subtract", "send", "__next__", "__setattr__", "__delattr__", "__dict__"),
} - {
    *dir(tuple),
    *dir(frozenset),
    *("fromkeys", "get", "items", "keys", "values", "maxlen", "__reversed__", "__copy__"),
}
_GAME_MUTATORS = {
    *("ask", "ask_sealed", "end", "roll_die", "shuffled", "pass_around"),
    *("deal", "fill", "move", "move_all", "shuffle", "show", "show_none_of", "show_which"),
}
_CONSTRUCTORS = ("__init__", "__new__", "__post_init__")
_NARRATION = {"say", "tell", "linger"}
_HARMLESS_MODULES = {
    *("builtins", "collections", "dataclasses", "decimal", "enum", "fractions", "functools"),
    *("itertools", "json", "math", "re", "statistics", "string", "textwrap", "typing"),
    "unicodedata",
}
_HARMFUL = ("delattr", "eval", "exec", "getattr", "globals", "locals", "setattr", "vars")
_HARMLESS = {"operator.add", "operator.mul", "operator.itemgetter", "operator.neg"}
_NEW = {"Counter", "defaultdict", "deque", "dict", "len", "list", "listed", "set", "sorted", "str"}


def may_change(
    nodes: Iterable[ast.AST],
    function: FunctionType,
    reachable: Iterable[object],
    *,
    telling: bool = False,
) -> bool:
    """Whether this code of `function` might change the game, or one of the function's variables.

    `reachable` lists what the code can get at through its arguments: the game's class, its cards
    and so on. With `telling`, saying something to the players counts as a change too.
    """
    search = _PurityCheck({*_CONTAINER_MUTATORS, *_GAME_MUTATORS, *(_NARRATION if telling else ())})
    try:
        for thing in reachable:
            search.reach(thing)
        search.read(list(nodes), outer_names(function), _variables(function), own=None)
    except _UnsureError:
        return True
    return False


class _UnsureError(Exception):
    pass


class _PurityCheck:
    def __init__(self, changing: Collection[str]) -> None:
        self._changing = changing
        self._reached: dict[int, object] = {}
        self._classes: set[type] = set()
        self._namespaces: list[Mapping[str, Any]] = []
        self._attributes: set[str] = set()

    def reach(self, thing: Any) -> None:
        """Examine a value that the code can get at."""
        if isinstance(thing, str | int | float | range | None) and not hasattr(thing, "__dict__"):
            return
        if id(thing) in self._reached:
            return
        self._reached[id(thing)] = thing
        if isinstance(thing, FunctionType) and _is_designers(thing):
            self._read_function(thing)
        elif isinstance(thing, ModuleType):
            self._add_namespace(vars(thing))
        elif isinstance(thing, type) and _is_designers(thing):
            self._reach_class(thing)
            if not hasattr(thing, "__members__"):  # an Enum makes no new objects
                self._reach_all(
                    filter(_has_source, (getattr(thing, n, None) for n in _CONSTRUCTORS))
                )
        elif isinstance(thing, type | FunctionType | BuiltinFunctionType):
            if not _is_harmless(thing):
                raise _UnsureError
        else:
            self._reach_into(thing)

    def _reach_class(self, thing: type) -> None:
        for cls in filter(_is_designers, thing.__mro__):
            if cls not in self._classes:
                self._classes.add(cls)
                self._add_namespace(vars(cls))
                for name, member in vars(cls).items():  # Python calls these without naming them
                    if name.startswith("__") and name not in _CONSTRUCTORS and _has_source(member):
                        self.reach(member)
                self._reach_all(getattr(cls, "__members__", {}).values())

    def _reach_into(self, thing: Any) -> None:
        if isinstance(thing, Iterator):  # reading it uses it up
            raise _UnsureError
        if isinstance(thing, property):
            self.reach(thing.fget)
        elif isinstance(thing, MethodType):
            self._reach_all([thing.__func__, thing.__self__])
        elif isinstance(thing, functools.partial):
            self._reach_all([thing.func, *thing.args, *thing.keywords.values()])
        elif hasattr(thing, "__wrapped__"):  # a static method, a class method or a cached function
            self.reach(thing.__wrapped__)
        elif _is_designers(type(thing)):
            self._reach_class(type(thing))
        elif (callable(thing) and not _is_harmless(type(thing))) or inspect.isroutine(thing):
            raise _UnsureError
        if isinstance(thing, Collection) and not isinstance(thing, str | bytes):
            self._reach_all([*thing, *(thing.values() if isinstance(thing, Mapping) else ())])
        slots = (name for cls in type(thing).__mro__ for name in vars(cls).get("__slots__", ()))
        held = {name: getattr(thing, name, None) for name in slots}
        self._add_namespace(held | getattr(thing, "__dict__", {}))

    def _reach_all(self, things: Iterable[object]) -> None:
        for thing in things:
            self.reach(thing)

    def _add_namespace(self, namespace: Mapping[str, Any]) -> None:
        self._namespaces.append(namespace)
        self._reach_all([namespace[name] for name in self._attributes if name in namespace])

    def _add_attribute(self, name: str) -> None:
        """Examine this attribute of every object so far, since the code may use any one."""
        if name not in self._attributes:
            self._attributes.add(name)
            self._reach_all([one[name] for one in self._namespaces if name in one])

    def _is_data(self, name: str) -> bool:
        """Whether the designer has a field or an attribute of this name, such as `discard`."""
        return any(name in (*one, *one.get("__annotations__", ())) for one in self._namespaces)

    def _read_function(self, function: FunctionType) -> None:
        try:
            tree = definition_of(function)
        except RulesError:
            raise _UnsureError from None
        self._reach_all([*(function.__defaults__ or ()), function.__kwdefaults__])
        body = tree.body if isinstance(tree.body, list) else [tree.body]
        self.read(body, outer_names(function), _variables(function), _own_values(tree))

    def read(
        self,
        nodes: Iterable[ast.AST],
        outer: Mapping[str, Any],
        variables: Collection[str],
        own: Collection[str] | None,
    ) -> None:
        """Examine some code. It may change the variables in `own`, which hold new values."""

        def is_own(node: ast.AST) -> bool:
            return isinstance(node, ast.Name) and node.id in (own or ())

        for node in nodes:
            children: Iterable[ast.AST] = ast.iter_child_nodes(node)
            match node:
                case ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name)), *rest]):
                    children = [ast.Attribute(owner, name, ast.Load()), *rest]
                case ast.AnnAssign(target, _, value):
                    children = [target, value] if value else []
                case ast.arg():
                    children = []
                case ast.Global() | ast.Nonlocal() | ast.Import() | ast.ImportFrom() | ast.Await():
                    raise _UnsureError
                case ast.NamedExpr() if own is None:
                    raise _UnsureError
                case ast.AugAssign(ast.Name() as target) if not is_own(target):
                    raise _UnsureError
                case ast.AugAssign(ast.Subscript(), op, value) if not _is_counting(op, value):
                    raise _UnsureError  # the item may be a list that belongs to the game
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    raise _UnsureError
                case ast.Subscript(owner, _, ast.Store() | ast.Del()) if not is_own(owner):
                    raise _UnsureError
                case ast.Call(ast.Attribute(owner, name)) if name in self._changing:
                    if not is_own(owner):
                        raise _UnsureError
                case ast.Attribute(owner, name):
                    if name in self._changing and not (is_own(owner) or self._is_data(name)):
                        raise _UnsureError
                    self._add_attribute(name)
                case ast.Name(name, ast.Load()):
                    if name in outer:
                        self.reach(outer[name])
                    elif name not in variables:
                        raise _UnsureError
            self.read(children, outer, variables, own)


def _is_counting(op: ast.operator, value: ast.expr) -> bool:
    """Whether an update is like `+= 1`, which can't be changing a list."""
    is_number = isinstance(value, ast.Constant) and isinstance(value.value, int)
    return is_number and isinstance(op, ast.Add | ast.Sub)


def _is_designers(thing: FunctionType | type) -> bool:
    """Whether it belongs to a game, and not to Kibitz, Python or an installed library."""
    scope = thing.__globals__ if isinstance(thing, FunctionType) else {}
    module = scope.get("__name__", thing.__module__)
    return str(module).startswith((MODULE_PREFIX, "kibitz.games."))


def _has_source(member: object) -> bool:
    """Whether it is a method with source, and not one that a decorator such as dataclass made."""
    return isinstance(member, FunctionType) and member.__code__.co_filename.endswith(".py")


def _is_harmless(thing: Any) -> bool:
    """Whether one of Python's or Kibitz's own functions leaves its arguments as they were."""
    owner = getattr(thing, "__self__", None)
    if not (owner is None or isinstance(owner, ModuleType | str | type | CardGroup)):
        return False  # a method that is bound to a container
    module = (thing.__module__ or getattr(owner, "__module__", "builtins")).lstrip("_")
    if module.startswith(VOCABULARY):
        return bool(thing.__name__ != "unseen")
    if module == "builtins":
        return thing.__name__ not in _HARMFUL
    return module.partition(".")[0] in _HARMLESS_MODULES or (
        f"{module}.{thing.__name__}" in _HARMLESS
    )


def _variables(function: FunctionType) -> set[str]:
    """Every name that the function, or code inside it, binds."""
    names, waiting = set[str](), [function.__code__]
    while waiting:
        code = waiting.pop()
        names.update(code.co_varnames, code.co_cellvars)
        waiting += filter(inspect.iscode, code.co_consts)
    return names


def _own_values(tree: ast.FunctionDef | ast.Lambda) -> set[str]:
    """The variables that only ever hold something that the function has just made."""
    made: set[ast.AST] = set()
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
                made.update(target for target, value in pairs if _is_new(value))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if _is_new(value):
                made.add(target)
            case ast.AugAssign(target):
                made.add(target)
    names = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    given = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    given |= {n.name for n in ast.walk(tree) if isinstance(n, ast.MatchAs) and n.name}
    return {n.id for n in names} - {n.id for n in names if n not in made} - given


def _is_new(value: ast.expr | None) -> bool:
    match value:
        case ast.IfExp(_, yes, no):
            return _is_new(yes) and _is_new(no)
        case ast.Call(ast.Name(name)):
            return name in _NEW
        case ast.Call(ast.Attribute(ast.Constant() | ast.JoinedStr())):
            return True
        case ast.Subscript(slice=part):
            return isinstance(part, ast.Slice)
    literals = ast.Constant | ast.JoinedStr | ast.List | ast.Dict | ast.Set | ast.BinOp
    return isinstance(value, literals | ast.ListComp | ast.DictComp | ast.SetComp)
