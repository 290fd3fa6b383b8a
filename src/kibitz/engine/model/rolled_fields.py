"""Finds out how a field's dice are rolled, from its type and from each line that changes it."""

import ast
import builtins
from dataclasses import dataclass
from dataclasses import field as attribute
from typing import Any, NamedTuple

from kibitz.engine.analysis.inlining import GAME, Scope, functions_of, is_unknown, rolls
from kibitz.engine.components.dice import Die
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field, Visibility
from kibitz.engine.model.spec import GameSpec, once_per_game
from kibitz.engine.model.types import CollectionType, ListType, ValueType, without_none

OWNER = "_owner"  # In a list's length, this names the seat whose list it is.
_READS = (
    *("count", "index", "copy", "reverse", "clear", "get", "items", "keys", "values", "total"),
    "where",
)
_RESIZES = ("append", "insert", "extend", "pop", "remove")


@dataclass
class Rolling:
    """What is known of a field's dice. The expressions are source, as a method would have it."""

    is_list: bool
    die: Die | None  # the one that the field declares
    rolls: dict[str, None] = attribute(default_factory=dict)  # each way that a value is rolled
    lengths: dict[str, bool] = attribute(default_factory=dict)  # and whether each reads a field
    is_sorted: bool = False
    # Each of these is the first line that does such a thing, as in "line 12", or else empty.
    sets_otherwise: str = ""
    clears: str = ""
    resizes: str = ""


class Rollings(NamedTuple):
    by_field: dict[str, Rolling]
    constants: dict[str, Any]  # the globals that the expressions name


@once_per_game
def rollings_of(spec: GameSpec) -> Rollings:
    found = Rollings({}, {})
    scopes, unread = [], dict[str, str]()
    for function in functions_of(spec.cls):
        try:
            if function.__name__ != "guess":
                scopes.append(Scope(function, spec.cls, found.constants))
        except RulesError:  # It has no source, so it may do anything to a field that it names.
            if not function.__code__.co_filename.startswith("<"):  # A dataclass's methods are safe.
                line = f"line {function.__code__.co_firstlineno}"
                unread |= dict.fromkeys(function.__code__.co_names, line)
    for name, field in spec.fields.items():
        if not field.has_cards:
            reader = _Reader(spec, field)
            reader.found.sets_otherwise = unread.get(name, "")
            for scope in scopes:
                reader.read(scope)
            found.by_field[name] = reader.found
    return found


def sides_of(spec: GameSpec, field: Field) -> int:
    """The sides of the dice that a field's values all come straight from, or else 0."""
    rollings = rollings_of(spec)
    found = rollings.by_field.get(field.name)
    if found is None or found.sets_otherwise or len(found.rolls) != 1:
        return 0
    match ast.parse(*found.rolls, mode="eval").body:
        case ast.Call(ast.Attribute(attr="roll_die"), [ast.Constant(sides) | ast.Name(sides)]):
            die = rollings.constants.get(sides) if isinstance(sides, str) else sides
            return drawn_sides(die) if isinstance(die, Die) else die if type(die) is int else 0
    return 0


def drawn_sides(die: Die) -> int:
    """A die of numbers is drawn as the plain die that has its highest number."""
    return max(2, *(face if type(face) is int else 0 for face in die.faces))


class _Reader:
    def __init__(self, spec: GameSpec, field: Field) -> None:
        self._spec, self._field = spec, field
        kind: ValueType = field.type
        kind = kind.item if isinstance(kind, ListType) and field.per_seat else kind
        match kind:
            case ListType(item) | CollectionType(item, builtins.list | builtins.tuple):
                self.found = Rolling(is_list=True, die=without_none(item).die)
            case _:
                self.found = Rolling(is_list=False, die=without_none(kind).die)
        self._levels = field.per_seat + self.found.is_list  # the indexes that lead to one die
        self._followed: set[tuple[object, str]] = set()

    def read(self, scope: Scope) -> None:
        for node in scope.nodes:
            if not (isinstance(node, ast.Attribute) and node.attr == self._field.name):
                continue
            if scope.is_game(node.value) or isinstance(node.ctx, ast.Store):
                self._use(scope, node, [])

    def _use(self, scope: Scope, node: ast.expr, path: list[ast.expr]) -> None:
        """Read what is done with `node`, which is the part of the field at these indexes."""
        above = scope.parent[node]
        if isinstance(above, ast.Subscript) and above.value is node:
            if not isinstance(above.slice, ast.Slice):
                self._use(scope, above, [*path, scope.inlined(above.slice)])
            elif ast.unparse(above.slice) == ":" and isinstance(above.ctx, ast.Store):
                self._use(scope, above, path)
            elif not isinstance(above.ctx, ast.Load):
                self._note("sets_otherwise", node)
                self._note("resizes", node)
        elif isinstance(context := getattr(node, "ctx", None), ast.Store):
            self._store(scope, node, path)
        elif isinstance(context, ast.Del):
            self._resize(scope, node, path)
        elif isinstance(above, ast.Attribute):
            call = scope.parent[above]
            if isinstance(call, ast.Call) and call.func is above and above.attr not in _READS:
                self._method(scope, call, above.attr, path)
            elif not isinstance(above.ctx, ast.Load):
                self._note("sets_otherwise", node)
        elif self.found.is_list and len(path) < self._levels:
            self._alias(scope, node, path)

    def _alias(self, scope: Scope, node: ast.expr, path: list[ast.expr]) -> None:
        """Follow a list that is given another name, or whose length is put in a public field."""
        above, index = scope.parent[node], ast.Name("unknown seat", ast.Load())
        beyond, holds_lists = scope.parent[above], len(path) + 1 < self._levels
        match above, beyond:
            case ast.Assign([ast.Name(name)]), _:
                self._follow(scope, name, path)
            case ast.For(ast.Name(name)), _ if holds_lists:
                self._follow(scope, name, [index])
            case ast.Call(ast.Name("enumerate"), [_]), ast.For(
                ast.Tuple([ast.Name() as seat, ast.Name(name)])
            ) if holds_lists:
                self._follow(scope, name, [scope.inlined(seat)])
            case ast.Call(ast.Name("zip"), lists), ast.For(ast.Tuple(names)) if holds_lists:
                for given, target in zip(lists, names, strict=False):
                    if given is node and isinstance(target, ast.Name):
                        self._follow(scope, target.id, [index])
            case ast.Call(ast.Name("len")), ast.Assign(
                [ast.Subscript() | ast.Attribute() as count]
            ):
                self._length(scope.inlined(count), path)
            case ast.Call(), _ if helper := scope.helper(above):
                parameters = [one.arg for one in helper.tree.args.args]
                parameters = parameters[isinstance(above.func, ast.Attribute) :]
                for given, name in zip(above.args, parameters, strict=False):
                    if given is node:
                        self._follow(helper, name, path)

    def _follow(self, scope: Scope, name: str, path: list[ast.expr], stores: bool = False) -> None:
        if (scope.function, name) not in self._followed:
            self._followed.add((scope.function, name))
            for use in scope.uses(name):
                changes = isinstance(scope.parent[use], ast.AugAssign)
                if stores or changes or isinstance(use.ctx, ast.Load):
                    self._use(scope, use, path)
            self._followed.remove((scope.function, name))

    def _store(self, scope: Scope, target: ast.expr, path: list[ast.expr]) -> None:
        above = scope.parent[target]
        match above, scope.parent[above]:
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value), _:
                self._value(scope, value, path)
            case ast.Tuple(targets), ast.Assign(value=ast.Tuple(given)) if len(given) == len(
                targets
            ):
                self._value(scope, given[targets.index(target)], path)
            case _:
                self._note("sets_otherwise", target)
                if len(path) < self._levels:
                    self._note("resizes", target)

    def _value(self, scope: Scope, value: ast.expr, path: list[ast.expr]) -> None:
        if len(path) > self._levels:
            self._note("sets_otherwise", value)
        elif len(path) == self._levels:
            self._one_die(scope, value)
        elif self._field.per_seat and not path:
            self._every_seat(scope, value)
        else:
            self._list(scope, value, path)

    def _one_die(self, scope: Scope, value: ast.expr) -> None:
        if isinstance(value, ast.IfExp) and not rolls(value.test):
            self._one_die(scope, value.body)
            self._one_die(scope, value.orelse)
            return
        roll = scope.inlined(value)
        if isinstance(roll, ast.Constant) and not roll.value:
            if not (self.found.die and roll.value in self.found.die.faces):
                self._note("clears", value)
        elif rolls(roll) and self._fields_read(roll) == set():
            for call in ast.walk(roll):
                if isinstance(call, ast.Call) and ast.unparse(call.func) == f"{GAME}.roll_die":
                    call.args = [*call.args, *(k.value for k in call.keywords)] or [ast.Constant(6)]
                    call.keywords = []
            self.found.rolls[ast.unparse(roll)] = None
        elif not self._is_own_die(scope, value):
            self._note("sets_otherwise", value)

    def _is_own_die(self, scope: Scope, value: ast.expr) -> bool:
        """Whether it is a die that the field holds already, as one that is not rerolled is."""
        source, loop = value, scope.loop_around(value)
        if isinstance(value, ast.Name) and isinstance(loop, ast.ListComp | ast.GeneratorExp):
            source = loop.generators[0].iter
        return isinstance(value, ast.Name | ast.Subscript) and self._is_own(scope.inlined(source))

    def _is_own(self, node: ast.expr) -> bool:
        match node:
            case ast.Subscript(inner) | ast.Call(ast.Name("enumerate" | "len" | "range"), [inner]):
                return self._is_own(inner)
        return ast.unparse(node) == f"{GAME}.{self._field.name}"

    def _every_seat(self, scope: Scope, value: ast.expr) -> None:
        match value:
            case ast.ListComp(item, [ast.comprehension(ast.Name() as seat, source, [])]):
                seats = ast.unparse(scope.inlined(source))
                if seats in (f"{GAME}.seats", f"range({GAME}.players)"):
                    self._value(scope, item, [scope.inlined(seat)])
                else:  # It runs over a field, so its variable stands for each seat's part of that.
                    part = ast.Subscript(scope.inlined(source), ast.Name(OWNER), ast.Load())
                    self._value(scope, item, [ast.Tuple([scope.inlined(seat), part], ast.Load())])
            case ast.BinOp(ast.List([item]), ast.Mult()) if not rolls(scope.inlined(item)):
                self._value(scope, item, [ast.Name(OWNER)])
            case _:
                self._note("sets_otherwise", value)
                self._note("resizes", value)

    def _list(self, scope: Scope, value: ast.expr, path: list[ast.expr]) -> None:
        match value:
            case ast.Call(ast.Name("sorted" | "list" | "tuple" as name), [inner], keywords):
                self.found.is_sorted |= name == "sorted" and not keywords
                self._list(scope, inner, path)
            case ast.IfExp(_, one, other):
                self._list(scope, one, path)
                self._list(scope, other, path)
            case ast.List(items) | ast.Tuple(items) if ast.Starred not in map(type, items):
                for item in items:
                    self._one_die(scope, item)
                if items:
                    self._length(ast.Constant(len(items)), path)
            case ast.BinOp(ast.List([item]), ast.Mult(), times) if not rolls(scope.inlined(item)):
                self._one_die(scope, item)
                self._length(scope.inlined(times), path, value)
            case ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop]) if not loop.ifs:
                self._one_die(scope, item)
                self._repeats(scope, loop.iter, path)
            case ast.Name(name) if scope.is_variable(name):
                self._follow(scope, name, path, stores=True)
            case ast.Call() | ast.Await() if helper := scope.helper(value):
                for node in helper.nodes:
                    if isinstance(node, ast.Return) and node.value:
                        self._list(helper, node.value, path)
            case ast.Subscript(_, ast.Slice()) if self._is_own(scope.inlined(value)):
                self._resize(scope, value, path)
            case _ if not self._is_own(scope.inlined(value)):
                self._note("sets_otherwise", value)
                self._note("resizes", value)

    def _method(self, scope: Scope, call: ast.Call, name: str, path: list[ast.expr]) -> None:
        if not (self.found.is_list and len(path) == self._levels - 1):
            self._note("sets_otherwise", call)
        elif name == "sort":
            self.found.is_sorted |= not call.keywords
        elif name == "extend" and call.args:
            self._list(scope, call.args[0], path)
            if not self._is_emptied(scope):
                self._resize(scope, call, path)
        elif name in _RESIZES:
            loop, line = scope.loop_around(call), scope.parent[call]
            is_added = name in ("append", "insert") and call.args
            if is_added:
                self._one_die(scope, call.args[-1])
            is_counted = isinstance(loop, ast.For) and line in loop.body
            if is_added and is_counted and isinstance(loop, ast.For) and self._is_emptied(scope):
                self._repeats(scope, loop.iter, path)
            else:
                self._resize(scope, call, path)

    @staticmethod
    def _is_emptied(scope: Scope) -> bool:
        """Whether what a function adds to a list is all that the list will hold."""
        return scope.function.__name__ == "setup" or any(
            (isinstance(node, ast.Attribute) and node.attr == "clear")
            or (isinstance(node, ast.Assign) and ast.unparse(node.value) == "[]")
            for node in scope.nodes
        )

    def _repeats(self, scope: Scope, source: ast.expr, path: list[ast.expr]) -> None:
        match scope.inlined(source):
            case own if self._is_own(own):
                pass  # The list keeps its length.
            case ast.Call(ast.Name("range"), [count]):
                self._length(count, path, source)
            case items:
                self._length(ast.Call(ast.Name("len", ast.Load()), [items], []), path, source)

    def _resize(self, scope: Scope, node: ast.expr, path: list[ast.expr]) -> None:
        """A die is added or taken away. A line beside it may count that in a public field."""
        self._note("resizes", node)
        line: ast.AST = node
        while not isinstance(line, ast.stmt):
            line = scope.parent[line]
        for other in ast.iter_child_nodes(scope.parent[line]):
            match other:
                case ast.AugAssign(ast.Subscript(_, seat) as count, _, ast.Constant(1)) if path:
                    if ast.dump(scope.inlined(seat)) == ast.dump(path[0]):
                        self._length(scope.inlined(count), path)

    def _length(
        self,
        count: ast.expr,
        path: list[ast.expr],
        given_at: ast.expr | None = None,
    ) -> None:
        match path:
            case [ast.Tuple([variable, part]), *_]:
                count = _replaced(count, variable, part)
            case [seat, *_] if self._field.per_seat:
                count = _replaced(count, seat, ast.Name(OWNER, ast.Load()))
        read, fields = self._fields_read(count), self._spec.fields
        is_public = all(fields[name].visibility is Visibility.PUBLIC for name in read or ())
        if read is not None and is_public and not rolls(count):
            self.found.lengths[ast.unparse(count)] = bool(read)
        elif given_at:
            self._note("resizes", given_at)

    def _fields_read(self, node: ast.expr) -> set[str] | None:
        """None means that it depends on a variable, or on a method that could do anything."""
        read = set()
        if any(isinstance(inner, ast.Await) for inner in ast.walk(node)):
            return None
        attributes = [n for n in ast.walk(node) if isinstance(n, ast.Attribute)]
        own = {n.value: n.attr for n in attributes if ast.unparse(n.value) == GAME}
        for inner in ast.walk(node):
            if isinstance(inner, ast.Name) and (is_unknown(inner.id) or inner.id == GAME):
                name = own.get(inner, "")
                is_constant = isinstance(getattr(self._spec.cls, name, None), int | Die | tuple)
                if name in self._spec.fields:
                    read.add(name)
                elif not (is_constant or name in ("roll_die", "options", "players", "seats")):
                    return None
        return read

    def _note(self, what: str, node: ast.expr) -> None:
        if not getattr(self.found, what):
            setattr(self.found, what, f"line {node.lineno}")


def _replaced(tree: ast.expr, old: ast.expr, new: ast.expr) -> ast.expr:
    class Replacer(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return new if ast.dump(node) == ast.dump(old) else self.generic_visit(node)

    replaced = Replacer().visit(tree)
    assert isinstance(replaced, ast.expr)
    return replaced
