"""Python's errors in a designer's words, with what to write instead."""

import builtins
import inspect
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType, ModuleType

from kibitz.engine.components.boards.cells import Cells
from kibitz.engine.components.cards import Card, CardGroup, Cards, attributes_of
from kibitz.engine.components.in_play import InPlay
from kibitz.engine.components.zones import Hand, Pile
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, suggestion

_UNKNOWN_HERE = " In a scene, whatever the viewer does not know is None."
_ONE_SEAT = "This is a list, such as a PerSeat field. Pick one of it, as in self.hands[seat]."
_WRONG_ARGUMENTS = r"(?:Game|Choices)\.(\w+)\(\) (got an unexp|got multiple|missing|takes)"
_WRONG_FOR_CARDS = (
    r"(Zone|Hand|Pile|InPlay|CardGroup|Cards)\.(\w+)\(\) (got an unexp|got multiple|missing|takes)"
)
_CARD_CLASSES = {"InPlay": InPlay, "Cards": Cards}  # A Pile has every method of the others.
_OUR_LISTS = "CheckedList|ViewList"
_INSTEAD_OF_SET_METHODS = {
    **dict.fromkeys(("add", "append", "update"), " It never changes; write cells |= cell."),
    **dict.fromkeys(("remove", "discard"), " It never changes; write cells -= cell."),
}
_INSTEAD_OF_LIST_METHODS = {
    **dict.fromkeys(("append", "add", "extend", "insert", "remove", "discard"), "move(card, to)"),
    **dict.fromkeys(("pop", "draw"), "a pile's deal(to, count)"),
    "clear": "move_all(to)",
}
_TYPE_ERROR_HINTS = {
    r"'(Hand|Cards)' object is not (subscriptable|reversible)": (
        "Only a Pile has an order. Loop over these cards, or use min() or max()."
    ),
    r"'(Pile|InPlay)' object does not support item": "Move cards with move() or deal().",
    r"List' and '(int|Seat)'|'(int|Seat)' and '\w+List'|\"int\"\) to list": _ONE_SEAT,
    r"'Card' and 'int'|'int' and 'Card'": "A card is not a number. Use an attribute of it.",
    r"'(Hand|Pile)' and 'int'|'int' and '(Hand|Pile)'": "To count cards, use len().",
    r"'(int|Seat)' object is not iterable": "Give a list; or for one seat's part, add [seat].",
    r"'(int|Seat)' and 'str'|'str' and '(int|Seat)'|concatenate str": (
        'Text and numbers do not mix: drop the quotes, or use an f-string, as in f"{seat} won".'
    ),
    r"'method'": "A method is missing its brackets, as in self.total(seat).",
    r"'(Card|int|Seat|bool|tuple)' object is not callable": "This is a value; drop the brackets.",
    r"takes \d+ positional arguments? but": "A method's first parameter is self.",
}


def explain_error(error: BaseException, frame: FrameType | None) -> str:
    """Describe an error. `frame` is the innermost frame of the designer's code, if any."""
    message = str(error)
    match error:
        case KibitzError():
            return message
        case AttributeError(name=str(name), obj=owner):
            if owner is None:
                in_scene = frame is not None and _is_drawing(frame)
                return f"this is None, so it has no `{name}`.{_UNKNOWN_HERE * in_scene}"
            return explain_missing_attribute(owner, name)
        case UnboundLocalError() if found := re.search(r"'(\w+)'", message):
            return f"`{found[1]}` is used before it is given a value"
        case NameError(name=str(name)):
            own, outer = (frame.f_locals, frame.f_globals) if frame else ({}, {})
            return explain_missing_name(name, [own, outer], own.get("self"))
        case ImportError(name="kibitz" | "kibitz.scene") if found := re.search(r"'(\w+)'", message):
            return explain_missing_attribute(sys.modules[str(error.name)], found[1])
        case ModuleNotFoundError(name=str(name)):
            return f"there is no module {name}: no {name}.py beside the game, and none installed"
        case RecursionError():
            return "these calls lead back to each other without ever ending"
        case SystemExit():
            return "the rules tried to leave Python; to finish a game, call self.end(reason)"
        case TypeError() if found := re.match(_WRONG_ARGUMENTS, message):
            message = message.replace("Game.__init_subclass__()", "the class line")
            usage = _usage(getattr(sys.modules["kibitz"].Game, found[1]))
            return f"{message.removeprefix('Choices.')}. {usage}"
        case TypeError() if found := re.match(_WRONG_FOR_CARDS, message):
            if method := getattr(_CARD_CLASSES.get(found[1], Pile), found[2], None):
                return f"{_without_self(message.partition('.')[2])}. {_usage(method)}"
        case TypeError():
            hints = (
                hint for pattern, hint in _TYPE_ERROR_HINTS.items() if re.search(pattern, message)
            )
            if hint := next(hints, None):
                return f"{re.sub(_OUR_LISTS, 'list', message)}. {hint}"
    return f"{type(error).__name__}: {message}"


def explain_syntax_error(message: str) -> str:
    if re.match(r"'await' outside|asynchronous comprehension outside", message):
        return "`await` needs an `async def`; put `async` before this function's `def`"
    return message


def _usage(method: Callable[..., object]) -> str:
    names = [
        "attributes by name" if one.name == "wanted" else one.name
        for one in inspect.signature(method).parameters.values()
        if one.name != "self"
    ]
    return f"It takes {listed(names) if names else 'no arguments'}."


def _without_self(message: str) -> str:
    """Reword Python's count of the arguments, which includes a `self` that nobody wrote."""
    return re.sub(r"takes .* given$", "was given too many arguments without a name", message)


def explain_missing_name(name: str, scopes: Iterable[Iterable[str]], game: object = None) -> str:
    """Describe a name that does not exist, and suggest what was meant.

    `scopes` start with the innermost. `game` is given if the name is used in one of its methods.
    """
    if name == "self":
        hint = " Only a method has it, as its first parameter. In @move(...), write hands alone."
    elif game is not None and name in _members(game):
        hint = f" Did you mean self.{name}?"
    elif name in sys.modules["kibitz"].__all__:
        hint = " Add it to the line `from kibitz import ...`."
    elif name in sys.modules["kibitz.scene"].__all__:
        hint = f" Add `from kibitz.scene import {name}`."
    else:
        hints = (suggestion(name, _public(scope)) for scope in (*scopes, vars(builtins)))
        hint = next(filter(None, hints), "")
    return f"nothing is named `{name}`.{hint}"


def explain_missing_attribute(owner: object, name: str) -> str:
    known = _members(owner)
    hint = suggestion(name, known)
    match owner:
        case _ if name == "_cards":
            other = _with_article(owner)
            return f"cards are combined with cards, not with {other}; wrap it in Cards([...])"
        case Card():
            # The message does not name the card, since a player may read it.
            known = ["name", *attributes_of(owner)]
            hint = suggestion(name, known) or f" It has {listed(known)}."
            return f"this card has no `{name}`.{hint}"
        case Hand() | Cards() if hasattr(Pile, name):
            wanted = "a Hand or a Pile" if hasattr(Hand, name) else "a Pile"
            return f"`{name}` needs a field that is {wanted}, and this is {_with_article(owner)}"
        case InPlay() if hasattr(Cards, name):
            hint = f" To ask about its cards, use .cards.{name}(...)."
        case CardGroup() | InPlay() if name in _INSTEAD_OF_LIST_METHODS:
            hint = f" Cards go from place to place: use {_INSTEAD_OF_LIST_METHODS[name]}."
        case Cells():
            return f"a set of cells has no `{name}`.{_INSTEAD_OF_SET_METHODS.get(name, hint)}"
        case list() if "board" in dir(owner):
            how = " Name a cell first, as in self.tiles[cell]." * hasattr(Pile, name)
            return f"a board's field has no `{name}`.{hint or how}"
        case list() if hasattr(Pile, name):
            hint = f" {_ONE_SEAT}"
        case ModuleType():
            return f"{_module_name(owner)} has no `{name}`.{hint}"
        case _ if hasattr(owner, "_spec"):
            return f"the game has no field or method `{name}`.{hint or ' Declare it in the class.'}"
        case _ if any(base.__name__ == "Options" for base in type(owner).__mro__):
            return f"the game has no option `{name}`.{hint}"
    return f"{_with_article(owner)} has no `{name}`.{hint}"


def _module_name(module: ModuleType) -> str:
    """Name a designer's module by its file, since the module's own name is made up."""
    own = module.__name__.startswith("kibitz_game_")
    return Path(str(module.__file__)).name if own else module.__name__


def _members(owner: object) -> list[str]:
    annotated = (name for cls in getattr(owner, "__mro__", ()) for name in _annotations(cls))
    return _public([*dir(owner), *annotated])


def _annotations(cls: type) -> Iterable[str]:
    return getattr(cls, "__annotations__", ())


def _public(names: Iterable[str]) -> list[str]:
    return [name for name in names if not name.startswith("_")]


def _with_article(thing: object) -> str:
    if isinstance(thing, type):
        return thing.__name__
    name = "number" if type(thing) is int else re.sub(_OUR_LISTS, "list", type(thing).__name__)
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"


def _is_drawing(frame: FrameType | None) -> bool:
    return frame is not None and (frame.f_code.co_name == "scene" or _is_drawing(frame.f_back))
