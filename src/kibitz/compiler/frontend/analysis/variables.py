"""Reaching definitions: which assignments each use of a name can see.

A name that is reused, as `cards` is in `cards = sorted(cards)`, becomes several variables, which
may have different types. An inner function or a generator may run later, so its uses also see the
assignments that come after it.
"""

import ast
import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType

from kibitz.engine.analysis.scopes import COMPREHENSIONS, bound_names, free_names

# For each name, the assignments that reach this point. None is among them if some path has none.
_Reach = dict[str, frozenset[object]]
_UNBOUND: frozenset[object] = frozenset([None])
_LATER = "?"  # In a _Reach, this prefix marks the uses that also see a name's later assignments.
# These calls have finished with a generator or a `key` by the time that they return.
_CONSUMERS = {"all", "any", "max", "min", "next", "sorted", "sum", "dict", "list", "set", "tuple"}
_CONSUMERS |= {"frozenset", "Cards", "Counter", "extend", "join", "sort", "update"}
_ADAPTERS = {"enumerate", "filter", "iter", "map", "reversed", "zip"}


class Variables:
    def __init__(
        self, tree: ast.FunctionDef, parameters: Sequence[str], outer: Mapping[str, object]
    ) -> None:
        self._locals = {*parameters, *bound_names(tree.body)}
        self._redefined = {
            name for name in _CONSUMERS | _ADAPTERS if isinstance(outer.get(name), FunctionType)
        }
        self._links: dict[object, object] = {}  # a union-find forest, with a tree for each variable
        self._names: dict[object, str] = {name: name for name in parameters}
        self._reads: dict[ast.Name, frozenset[object]] = {}
        self._exits: list[tuple[list[_Reach], list[_Reach]]] = []  # the paths out of each loop
        self._deferred = False  # whether the current node is within code that may run later
        self._walrus_nodes: list[ast.Name] = []
        # These uses may run after their name has been assigned again.
        self.read_later: set[object] = set()
        self._block(tree.body, {name: frozenset([name]) for name in parameters})
        for node, writes in self._reads.items():
            self._names[node] = node.id
            for write in writes - _UNBOUND:
                self._links[self._root(write)] = self._root(node)

        numbers: dict[object, int] = {}
        self.name_of: dict[object, str] = {  # for each parameter, and each node that names a local
            node: f"v{numbers.setdefault(self._root(node), len(numbers))}_{name}"
            for node, name in self._names.items()
        }
        self.maybe_unbound = {node for node, writes in self._reads.items() if None in writes}
        reads = Counter(self.name_of[node] for node in self._reads)
        self.writes = Counter(self.name_of.values()) - reads
        self.walrus_targets = {self.name_of[node] for node in self._walrus_nodes}

    def _root(self, node: object) -> object:
        while self._links.get(node, node) is not node:
            node = self._links[node]
        return node

    def _block(self, statements: Iterable[ast.stmt], reach: _Reach | None) -> _Reach | None:
        for statement in statements:
            reach = None if reach is None else self._statement(statement, dict(reach))
        return reach

    def _statement(self, node: ast.stmt, reach: _Reach) -> _Reach | None:
        match node:
            case ast.If(test, body, otherwise):
                self._expression(test, reach)
                return _merge_paths([self._block(body, reach), self._block(otherwise, reach)])
            case ast.For() | ast.While():
                return self._loop(node, reach)
            case ast.Break() | ast.Continue():
                self._exits[-1][isinstance(node, ast.Continue)].append(reach)
                return None
            case ast.Assign(targets, value):
                for part in (value, *targets):
                    self._expression(part, reach)
            case ast.AnnAssign(target, _, value):
                for part in (value, target) if value else ():
                    self._expression(part, reach)
            case ast.AugAssign(ast.Name() as target, _, value):
                self._read(target, reach)  # The read and the write share a node, and so a variable.
                self._expression(value, reach)
                self._write(target, target.id, reach)
            case ast.FunctionDef(name):
                self._function(node, reach, (), consumed=False)
                self._write(node, name, reach)
            case _:
                self._expression(node, reach)
        return None if isinstance(node, ast.Return | ast.Raise) else reach

    def _loop(self, node: ast.For | ast.While, reach: _Reach) -> _Reach | None:
        if isinstance(node, ast.For):
            self._expression(node.iter, reach)
        breaks: list[_Reach] = []
        for _ in range(2):  # The second iteration sees what the first one assigned.
            self._exits.append((breaks, []))
            inside = dict(reach)
            self._expression(node.target if isinstance(node, ast.For) else node.test, inside)
            end = self._block(node.body, inside)
            reach = _merge_paths([reach, end, *self._exits.pop()[1]]) or {}
        if isinstance(node, ast.For):
            return _merge_paths([reach, *breaks])
        endless = isinstance(node.test, ast.Constant) and node.test.value
        return _merge_paths(breaks if endless else [inside, *breaks])

    def _expression(
        self, node: ast.AST, reach: _Reach, hidden: Collection[str] = (), consumed: bool = False
    ) -> None:
        """`hidden` has the names that enclosing comprehensions bind.

        `consumed` says that the node, if it is a generator or a lambda, is used up on the spot.
        """
        match node:
            case ast.Name(name) if name in hidden:
                self.read_later.update([node] * self._deferred)
            case ast.Name(name, ast.Store()):
                self._write(node, name, reach)
            case ast.Name():
                self._read(node, reach)
            case ast.NamedExpr(target, value):  # `and` or `or` may skip the assignment.
                self._expression(value, reach, hidden)
                before = reach.get(target.id, _UNBOUND)
                self._write(target, target.id, reach)
                reach[target.id] |= before
                self._walrus_nodes.append(target)
            case ast.IfExp(test, yes, no):
                for part in (test, yes, no):
                    self._expression(part, reach, hidden)
            case ast.Dict(keys, values):
                for entry in itertools.chain(*zip(keys, values, strict=True)):
                    self._expression(entry or ast.Constant(None), reach, hidden)
            case ast.Lambda():
                self._function(node, reach, hidden, consumed)
            case ast.Call():
                self._call_hook(node, reach, hidden, consumed)
            case _ if isinstance(node, COMPREHENSIONS):
                consumed = consumed or not isinstance(node, ast.GeneratorExp)
                first, *rest = node.generators
                self._expression(first.iter, reach, hidden, consumed and not _has_walrus(node))
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                taken = {*hidden, *bound_names(clause.target for clause in node.generators)}
                with self._deferring(not consumed):
                    for one in [*first.ifs, *rest, *results] * 2:
                        self._expression(one, reach, taken)
            case _:
                for child in ast.iter_child_nodes(node):
                    self._expression(child, reach, hidden)

    def _call_hook(
        self, node: ast.Call, reach: _Reach, hidden: Collection[str], consumed: bool
    ) -> None:
        match node.func:
            case ast.Name(name) if name not in {*self._locals, *self._redefined, *hidden}:
                pass
            case ast.Attribute(owner, name) if ast.unparse(owner) != "self":
                pass
            case _:
                name = ""
        consumes = name in _CONSUMERS and not _has_walrus(node)
        self._expression(node.func, reach, hidden)
        for index, argument in enumerate(node.args):
            is_consumed = (consumes and not index) or (consumed and name in _ADAPTERS)
            self._expression(argument, reach, hidden, is_consumed)
        for keyword in node.keywords:
            self._expression(keyword.value, reach, hidden, consumes and keyword.arg == "key")

    def _function(
        self,
        node: ast.Lambda | ast.FunctionDef,
        reach: _Reach,
        hidden: Collection[str],
        consumed: bool,
    ) -> None:
        for default in node.args.defaults:
            self._expression(default, reach, hidden)
        gives_generator = any(isinstance(part, ast.GeneratorExp) for part in ast.walk(node))
        with self._deferring(not consumed or gives_generator):
            for name in free_names(node):
                self._expression(name, reach, hidden)

    @contextmanager
    def _deferring(self, deferred: bool) -> Iterator[None]:
        before, self._deferred = self._deferred, self._deferred or deferred
        yield
        self._deferred = before

    def _read(self, node: ast.Name, reach: _Reach) -> None:
        if node.id in self._locals:
            self._reads[node] = self._reads.get(node, frozenset()) | reach.get(node.id, _UNBOUND)
            if self._deferred:
                reach[_LATER + node.id] = reach.get(_LATER + node.id, frozenset()) | {node}

    def _write(self, node: ast.AST, name: str, reach: _Reach) -> None:
        reach[name], self._names[node] = frozenset([node]), name
        for use in reach.get(_LATER + name, _UNBOUND) - _UNBOUND:
            assert isinstance(use, ast.Name)
            self._reads[use] |= {node}
            self.read_later.add(use)


def _has_walrus(node: ast.AST) -> bool:
    return any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))


def _merge_paths(paths: Iterable[_Reach | None]) -> _Reach | None:
    live = [path for path in paths if path is not None]
    if not live:
        return None
    names = {name for path in live for name in path}
    return {n: frozenset().union(*(path.get(n, _UNBOUND) for path in live)) for n in names}
