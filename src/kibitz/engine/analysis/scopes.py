"""Which names a piece of code binds, and which it takes from the scope around it."""

import ast
from collections.abc import Iterable, Iterator

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """The names that these statements assign in their own function."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            yield node.name
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.MatchAs | ast.MatchStar) and node.name:
            yield node.name
            yield from bound_names(ast.iter_child_nodes(node))
        elif isinstance(node, ast.comprehension):
            yield from bound_names(node.ifs)
        elif not isinstance(node, ast.Lambda):
            yield from bound_names(ast.iter_child_nodes(node))


def free_names(node: ast.AST, taken: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The places where an inner function uses a name from an enclosing scope."""
    children: Iterable[ast.AST] = ast.iter_child_nodes(node)
    if isinstance(node, ast.Name) and node.id not in taken:
        yield node
    elif isinstance(node, ast.Lambda):
        children, taken = [node.body], taken.union(parameters_of(node), bound_names([node.body]))
    elif isinstance(node, ast.FunctionDef):
        children = node.body
        taken = taken.union([node.name], parameters_of(node), bound_names(node.body))
    elif isinstance(node, COMPREHENSIONS):
        first, *rest = node.generators
        yield from free_names(first.iter, taken)
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        children = [*first.ifs, *rest, *results]
        taken = taken.union(bound_names(clause.target for clause in node.generators))
    for child in children:
        defaults = child.args.defaults if isinstance(child, ast.Lambda | ast.FunctionDef) else []
        for part in (*defaults, child):
            yield from free_names(part, taken)


def parameters_of(node: ast.Lambda | ast.FunctionDef) -> list[str]:
    return [one.arg for one in ast.iter_child_nodes(node.args) if isinstance(one, ast.arg)]
