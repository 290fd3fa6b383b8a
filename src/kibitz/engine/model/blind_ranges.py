"""Refusing a move whose range is something that its own player can't see."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from types import FunctionType

from kibitz.engine.analysis.source import tree_of
from kibitz.engine.errors import RulesError
from kibitz.engine.model.fields import Field, Visibility


def require_seen_range(part: str, source: object, fields: Iterable[Field]) -> None:
    """Listing the legal moves would show it. `kibitz check` finds less direct ways to do that."""
    blind = {field.name: field for field in fields if field.visibility is Visibility.OTHERS}
    if isinstance(source, FunctionType) and blind:
        names = list(_own_parts_returned(source))
    else:
        names = [source.name] if isinstance(source, Field) else []
    for field in (blind[name] for name in names if name in blind):
        why = f"a player can't see their own `{field.name}`, so it can't be the range of `{part}`"
        if not field.has_cards:
            raise RulesError(f"{why}; offer every value that it could hold")
        raise RulesError(
            f"{why}. Keep the cards in a PerSeat[Pile], and let the move take `position: int`, "
            f"with a range that returns range(1, len(self.{field.name}[seat]) + 1). "
            f"The card is then self.{field.name}[seat][position - 1]"
        )


def _own_parts_returned(method: FunctionType) -> Iterator[str]:
    try:
        tree = tree_of(inspect.unwrap(method))
    except RulesError:
        return
    seat = [argument.arg for argument in tree.args.args[1:2]]
    for node in ast.walk(tree):
        match _unfiltered(node.value) if isinstance(node, ast.Return) else None:
            case ast.Subscript(ast.Attribute(ast.Name("self"), name), ast.Name(index)):
                yield from [name] if index in seat else []


def _unfiltered(node: ast.expr | None) -> ast.expr | None:
    """The collection from which an expression takes its items."""
    match node:
        case ast.Subscript(whole, ast.Slice()) | ast.Call(
            ast.Attribute(whole, "where" | "subsets")
        ):
            return _unfiltered(whole)
        case ast.Call(ast.Name("Cards" | "list" | "set" | "sorted"), [whole]):
            return _unfiltered(whole)
        case ast.ListComp(ast.Name(item), loops) | ast.GeneratorExp(ast.Name(item), loops):
            if ast.unparse(loops[-1].target) == item:
                return _unfiltered(loops[-1].iter)
    return node
