"""Steps through a recorded game, for `kibitz replay`."""

from collections.abc import Sequence
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from kibitz.engine.components.seats import SEATS
from kibitz.engine.errors import RulesError
from kibitz.engine.play.match import Match
from kibitz.engine.play.record import Record
from kibitz.engine.play.state import stored_result
from kibitz.engine.view.scene_text import SceneText
from kibitz.terminal.drawing import draw_result, draw_scene
from kibitz.terminal.keyboard import Keyboard
from kibitz.terminal.style import FAINT, Style, printable
from kibitz.util.text import whole_number

_KEYS = "Enter: next, b: back, a number: go to that move, e: end, q: quit"


def _style(console: Console, record: Record, roles: Sequence[str] = ()) -> Style:
    if record.seats:
        return Style(console, [seat.name for seat in record.seats], roles)
    return Style(console, [str(name) for name in roles or SEATS][: record.players])


def _print_line(console: Console, style: Style, text: str, to: int | None) -> None:
    console.print(style.sentence(text if to is None else f"(To Player {to + 1}) {text}"))


def print_log(console: Console, record: Record) -> None:
    """Prints the story as it was stored, for a record whose rules are not available."""
    style = _style(console, record)
    for event in record.log:
        if record.result or record.fault or event.to is None:
            _print_line(console, style, event.text, event.to)
    if record.fault:
        console.print(style.sentence(record.fault, "bold red"))
    if result := record.result:
        console.print(draw_result(stored_result(vars(result)), style))


class Replay:
    """It shows every card if the game has finished or failed. Otherwise secrets stay hidden."""

    def __init__(self, console: Console, record: Record, match: Match) -> None:
        self._console, self._match = console, match
        self._style = _style(console, record, match.config.spec.seat_names)
        self._moves = list(match.state.moves)
        self._show_secrets = bool(match.result or record.fault)
        self._fault, self._unplayed = record.fault, record.moves[match.moves_made :]

    def run(self) -> None:
        keyboard, last = Keyboard(self._console), len(self._moves)
        self._console.print(Text(printable(self._match.config.spec.title), "bold"))
        if not keyboard.interactive:
            self._show(range(last + 1))
            return
        self._console.print(Text(_KEYS, FAINT))
        at = self._go_to(0)
        while True:
            try:
                text = keyboard.ask("> ").casefold()
            except EOFError:
                text = "q"
            if text in ("q", "quit") or (not text and at == last):
                return
            keys = {"": at + 1, "n": at + 1, "b": self._step_back(at), "e": last}
            if (wanted := keys.get(text, whole_number(text))) is None:
                self._console.print(Text(_KEYS, FAINT))
            else:
                at = self._go_to(min(max(wanted, 0), last), onward=text in ("", "n"))

    def _step_back(self, at: int) -> int:
        """Finds the last move before this one that added to the story."""
        return max((move for _, _, move in self._match.state.story if move < at), default=0)

    def _go_to(self, wanted: int, *, onward: bool = False) -> int:
        match, last = self._match, len(self._moves)
        if wanted < match.moves_made:
            match.rewind(wanted)
        # Sealed moves show nothing until the last is in, so one step takes them all.
        while match.moves_made < wanted or (
            onward and match.state.sealed and match.moves_made < last
        ):
            match.submit(*self._moves[match.moves_made])
        self._show([match.moves_made])
        return match.moves_made

    def _show(self, moves: Sequence[int]) -> None:
        """Prints the story of these moves, and the table after them."""
        console, match, style = self._console, self._match, self._style
        for text, to, move in match.state.story:
            if move in moves and (self._show_secrets or to is None):
                _print_line(console, style, text, to)
        view = match.observe_all() if self._show_secrets else match.observe(None)
        title = Text(f"Move {match.moves_made} of {len(self._moves)}")
        console.rule(title, style=FAINT, characters=style.mark("rule"))
        with suppress(*[RulesError] * bool(self._fault)):  # The fault may be in the scene.
            console.print(draw_scene(SceneText(view.scene()), style, view.to_act))
        console.print()
        if self._fault and match.moves_made == len(self._moves):
            for made in self._unplayed[:1]:
                console.print(style.sentence(f"Player {made.seat + 1} then tried: {made.move}"))
            console.print(style.sentence(self._fault, "bold red"))
        elif match.result:
            console.print(draw_result(match.result, style, view.winning_team))
        elif match.moves_made == len(self._moves):
            console.print("The game is not finished, so hidden cards stay hidden.")
