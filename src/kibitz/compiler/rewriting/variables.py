"""Which assignments each use of a name can see.

A name that is reused, as `cards` is in `cards = sorted(cards)`, becomes several variables, and so
may be of several kinds.
"""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

# For each name, the assignments that reach here; None among them if a path has none.
_Reach = dict[str, frozenset[object]]
_UNBOUND: frozenset[object] = frozenset([None])
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Variables:
    def __init__(self, tree: ast.FunctionDef, parameters: Sequence[str]) -> None:
        self._locals = {*parameters, *_bound_in(tree.body)}
        self._links: dict[object, object] = {}  # each assignment, towards its variable's first
        self._names: dict[object, str] = {name: name for name in parameters}
        self._reads: dict[ast.Name, frozenset[object]] = {}
        self._loop_of: dict[object, object] = {}
        self._loop: object = None
        self._exits: list[tuple[list[_Reach], list[_Reach]]] = []  # by `break`, by `continue`
        self._captured: list[ast.Name] = []
        self._block(tree.body, {name: frozenset([name]) for name in parameters})
        for node in self._captured:  # an inner function may be called at any time
            every = {write for write, name in self._names.items() if name == node.id}
            self._reads[node] = frozenset(every if node.id in parameters else {*every, None})
        for node, writes in self._reads.items():
            self._names[node] = node.id
            for write in writes - _UNBOUND:
                self._links[self._first(write)] = self._first(node)

        numbers: dict[object, int] = {}
        self.of: dict[object, str] = {  # for each parameter, and each node that names a local
            node: f"v{numbers.setdefault(self._first(node), len(numbers))}_{name}"
            for node, name in self._names.items()
        }
        self.doubtful = {node for node, writes in self._reads.items() if None in writes}
        reads = Counter(self.of[node] for node in self._reads)
        self.writes = Counter(self.of.values()) - reads
        self.read_once = {
            self.of[node]
            for node, writes in self._reads.items()
            if reads[self.of[node]] == 1
            if all(self._loop_of.get(write) is self._loop_of.get(node) for write in writes)
        }

    def _first(self, node: object) -> object:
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
                return _merged([self._block(body, reach), self._block(otherwise, reach)])
            case ast.For() | ast.While():
                return self._laps(node, reach)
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
                self._read(target, reach)  # one node, so both are of one variable
                self._expression(value, reach)
                self._write(target, target.id, reach)
            case ast.FunctionDef(name):
                self._capture(node)
                self._write(node, name, reach)
            case _:
                self._expression(node, reach)
        return None if isinstance(node, ast.Return | ast.Raise) else reach

    def _laps(self, node: ast.For | ast.While, reach: _Reach) -> _Reach | None:
        if isinstance(node, ast.For):
            self._expression(node.iter, reach)
        outer, self._loop = self._loop, node
        breaks: list[_Reach] = []
        for _ in range(2):  # the second lap sees what the first assigned
            self._exits.append((breaks, []))
            inside = dict(reach)
            self._expression(node.target if isinstance(node, ast.For) else node.test, inside)
            end = self._block(node.body, inside)
            reach = _merged([reach, end, *self._exits.pop()[1]]) or {}
        self._loop = outer
        if isinstance(node, ast.For):
            return _merged([reach, *breaks])
        endless = isinstance(node.test, ast.Constant) and node.test.value
        return _merged(breaks if endless else [inside, *breaks])

    def _expression(self, node: ast.AST, reach: _Reach, hidden: Iterable[str] = ()) -> None:
        """`hidden` are the names that comprehensions and lambdas have taken for their own."""
        match node:
            case ast.Name(name, ast.Store()) if name not in hidden:
                self._write(node, name, reach)
            case ast.Name(name) if name not in hidden:
                self._read(node, reach)
            case ast.NamedExpr(target, value):  # which `and` or `or` may skip
                self._expression(value, reach, hidden)
                before = reach.get(target.id, _UNBOUND)
                self._write(target, target.id, reach)
                reach[target.id] |= before
            case ast.IfExp(test, yes, no):
                for part in (test, yes, no):
                    self._expression(part, reach, hidden)
            case ast.Lambda():
                self._capture(node, hidden)
            case ast.Call(function, arguments, keywords):
                for part in (function, *arguments, *(keyword.value for keyword in keywords)):
                    if isinstance(part, ast.Lambda):  # called before this statement is over
                        self._repeated([part.body], reach, {*hidden, *_parameters(part)})
                    else:
                        self._expression(part, reach, hidden)
            case _ if isinstance(node, _COMPREHENSIONS):
                first, *rest = node.generators
                self._expression(first.iter, reach, hidden)
                results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
                taken = {*hidden, *_bound_in(clause.target for clause in node.generators)}
                self._repeated([*first.ifs, *rest, *results], reach, taken)
            case _:
                for child in ast.iter_child_nodes(node):
                    self._expression(child, reach, hidden)

    def _repeated(self, nodes: list[ast.AST], reach: _Reach, hidden: Iterable[str]) -> None:
        outer, self._loop = self._loop, nodes[0]
        for node in nodes * 2:
            self._expression(node, reach, hidden)
        self._loop = outer

    def _capture(self, node: ast.AST, hidden: Iterable[str] = ()) -> None:
        free = (name for name in free_in(node) if name.id not in hidden)
        self._captured += [name for name in free if name.id in self._locals]

    def _read(self, node: ast.Name, reach: _Reach) -> None:
        if node.id in self._locals:
            self._reads[node] = self._reads.get(node, frozenset()) | reach.get(node.id, _UNBOUND)
            self._loop_of[node] = self._loop

    def _write(self, node: ast.AST, name: str, reach: _Reach) -> None:
        reach[name] = frozenset([node])
        self._names[node], self._loop_of[node] = name, self._loop


def _bound_in(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that these statements assign in their own function."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.comprehension):
            yield from _bound_in(node.ifs)
        elif not isinstance(node, ast.Lambda):
            yield from _bound_in(ast.iter_child_nodes(node))


def free_in(node: ast.AST, taken: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The uses of names that an inner function takes from around it."""
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Name) and node.id not in taken:
        yield node
    elif isinstance(node, ast.Lambda):
        children, taken = [node.body], taken.union(_parameters(node))
    elif isinstance(node, ast.FunctionDef):
        children = node.body
        taken = taken.union([node.name], _parameters(node), _bound_in(node.body))
    elif isinstance(node, _COMPREHENSIONS):
        taken = taken.union(_bound_in(clause.target for clause in node.generators))
    for child in children:
        yield from free_in(child, taken)


def _parameters(node: ast.Lambda | ast.FunctionDef) -> list[str]:
    return [one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)]


def _merged(paths: Iterable[_Reach | None]) -> _Reach | None:
    live = [path for path in paths if path is not None]
    if not live:
        return None
    names = {name for path in live for name in path}
    return {n: frozenset().union(*(path.get(n, _UNBOUND) for path in live)) for n in names}
