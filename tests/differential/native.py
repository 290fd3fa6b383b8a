"""Running a program's `async def`s as Python's own coroutines, with answers that are known."""

import ast
import dataclasses
import inspect
from collections import deque
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

from kibitz.engine.analysis.instrumentation import function_from
from kibitz.engine.components.seats import SEATS
from kibitz.engine.effects import questions
from kibitz.engine.effects.frames import Question
from kibitz.engine.errors import RulesError
from kibitz.engine.guards.budget import Budget
from kibitz.engine.model.checked_lists import CheckedList
from kibitz.engine.model.choices import Kind
from kibitz.engine.play import referee

OUT_OF_STEP = "other questions were asked"


def play(state, answers):
    """Make the first of these moves, and answer all that it asks with the others."""
    table, cls = _Table(state.game, state.spec, answers), state.spec.cls
    module = cls.setup.__globals__
    with ExitStack() as patches:
        for node in ast.walk(ast.parse(Path(state.spec.file).read_text(encoding="utf-8"))):
            if isinstance(node, ast.AsyncFunctionDef):
                node.decorator_list = []
                own = function_from(cls.setup, _LoopsOverCopies().visit(node), {"looped": _looped})
                if node.name in module:
                    patches.enter_context(mock.patch.dict(module, {node.name: own}))
                else:
                    patches.enter_context(mock.patch.object(cls, node.name, own))
        for name in (
            "choose",
            "choose_cards",
            "choose_player",
            "may",
            "ask",
            "ask_sealed",
            "react",
        ):
            patches.enter_context(mock.patch.object(cls, name, getattr(table, name)))
        state.decision = None
        try:
            with Budget():
                state.zones.guard.run(_finish, table.ask(0))
        except Exception as error:
            raise referee.explain_fault(error, state.spec) from error
    if table.answers:
        raise RulesError(OUT_OF_STEP)


def _finish(coroutine):
    try:
        coroutine.send(None)
    except StopIteration:
        return


def _copy_list_fields(value):
    """Give each place that holds a list field a copy, as Kibitz does when the rules wait."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, list | tuple | dict):
        for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
            if isinstance(item, CheckedList) and not isinstance(value, CheckedList | tuple):
                value[key] = item = list(item)
            _copy_list_fields(item)


class _Table:
    """Its choices never have to wait."""

    def __init__(self, game, spec, answers):
        self.game, self.spec, self.answers = game, spec, deque(answers)

    def _next(self):
        if not self.answers:
            raise RulesError(OUT_OF_STEP)
        for field in self.spec.nested_fields:
            _copy_list_fields(vars(self.game)[field.name])
        return self.answers.popleft()

    def _choice(self, kind, who, given, least=1, most=1):
        seats, players = [who] if isinstance(who, int) else list(who), self.game.players
        if any(seat not in range(players) for seat in seats):
            raise RulesError("there is no such seat")
        question, chosen = Question(kind, (), False, given, least, most), {}
        for seat in sorted(set(seats)):
            own = questions.given_to(question, seat)
            if questions.is_asked(question, own, questions.as_options(kind, own, players)):
                move = self._next()
                chosen[seat] = move.values[0] if move.values else {"yes": True}.get(move.type.name)
        found = {SEATS[s]: questions.result_for(question, s, chosen, players) for s in seats}
        return found[who] if isinstance(who, int) else found

    async def choose(self, seat, options, prompt="", *, optional=False):
        return self._choice(Kind.ONE, seat, options, int(not optional))

    async def choose_cards(self, seat, cards, *, count=None, up_to=None):
        return self._choice(Kind.CARDS, seat, cards, count or 0, up_to or count)

    async def choose_player(self, seat, *, among=None, optional=False):
        return self._choice(Kind.PLAYER, seat, among or self.game.rivals, int(not optional))

    async def may(self, seat, prompt):
        return self._choice(Kind.MAY, seat, ())

    async def _make(self, seat, move):
        if move.type.is_built_in:
            raise RulesError(OUT_OF_STEP)
        result = getattr(self.game, move.type.method.__name__)(SEATS[seat], *move.values)
        return await result if inspect.iscoroutine(result) else result

    async def ask(self, seat, *moves):
        return await self._make(seat, self._next())

    async def ask_sealed(self, seats, *moves):
        for seat in sorted(set(seats)):
            await self._make(seat, self._next())

    async def react(self, seats, *moves):
        seats = [seats] if isinstance(seats, int) else seats
        chosen = {seat: self._next() for seat in sorted(seats)}
        for seat in seats:
            if not chosen[seat].type.is_built_in:
                result = await self._make(seat, chosen[seat])
                return result is None or bool(result)
        return False


# Kibitz's coroutines are meant to differ from Python's in two ways. The rest takes those away.


def _waits(*nodes):
    return any(isinstance(part, ast.Await) for node in nodes for part in ast.walk(node))


def _call(function, argument):
    return ast.Call(ast.Name(function, ast.Load()), [argument], [])


def _looped(source):
    return source if isinstance(source, list | tuple | range) else list(source)


class _LoopsOverCopies(ast.NodeTransformer):
    """A loop that has an `await` in it first lists anything that is not a list."""

    def visit_For(self, loop):
        is_endless = ast.unparse(loop.iter).startswith(("itertools.count", "itertools.cycle"))
        if _waits(*loop.body) and not is_endless:
            loop.iter = _call("looped", loop.iter)
        return self.generic_visit(loop)

    def visit_ListComp(self, node):
        inside = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        for clause in reversed(node.generators):
            if _waits(*inside, *clause.ifs):
                clause.iter = _call("looped", clause.iter)
            inside.append(clause)
        return self.generic_visit(node)

    visit_SetComp = visit_DictComp = visit_ListComp  # noqa: N815


def with_reads_fixed(program):
    """A plain read to the left of an `await` happens after it, so make each one a call."""
    parts = {"functions": program.functions, "methods": program.methods}
    return {
        name: ast.unparse(ast.fix_missing_locations(_EarlyReads().visit(ast.parse(text))))
        for name, text in parts.items()
    }


class _EarlyReads(ast.NodeTransformer):
    def visit_AugAssign(self, line):
        if not _waits(line.value):
            return self.generic_visit(line)
        first = ast.Assign([ast.Name("amount", ast.Store())], self.visit(line.value))
        line.value = ast.Name("amount", ast.Load())
        return [first, self.generic_visit(line)]

    def visit_Assign(self, line):
        self.generic_visit(line)
        if _waits(*line.targets):
            line.value = self._early(line.value)
        return line

    def generic_visit(self, node):
        super().generic_visit(node)
        if isinstance(node, ast.expr) and not isinstance(node, ast.BoolOp | ast.IfExp | ast.Lambda):
            inner = [getattr(one, "value", one) if isinstance(one, ast.keyword) else one
                     for one in ast.iter_child_nodes(node)]  # fmt: skip
            if isinstance(node, ast.Dict):
                inner = [one for pair in zip(node.keys, node.values, strict=True) for one in pair]
            if not hasattr(node, "generators"):
                inner = [one for one in inner if isinstance(one, ast.expr)]
                early = [one for at, one in enumerate(inner) if _waits(*inner[at + 1 :])]
                self._replace(node, early)
        return node

    def _replace(self, node, early):
        def fixed(one):
            if isinstance(one, ast.keyword):
                one.value = fixed(one.value)
            elif one is getattr(node, "func", None):
                if one in early and isinstance(one, ast.Attribute):
                    one.value = self._early(one.value)
            elif one in early:
                return self._early(one)
            return one

        for name, value in ast.iter_fields(node):
            setattr(
                node, name, list(map(fixed, value)) if isinstance(value, list) else fixed(value)
            )

    def _early(self, node):
        match node:
            case (
                ast.Name("self" | "itertools" | "math" | "functools")
                | ast.Constant()
                | ast.Lambda()
            ):
                return node
            case ast.Attribute(ast.Name("itertools")) | ast.FormattedValue():
                return node
            case ast.Starred():
                node.value = self._early(node.value)
                return node
        is_target = isinstance(getattr(node, "ctx", None), ast.Store)
        return node if is_target or isinstance(node, ast.Slice | ast.Call) else _call("same", node)
