"""Playing a match at one keyboard."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.text import Text

from kibitz.bots.registry import built_in_bot
from kibitz.engine.components.chance import derived_seed
from kibitz.engine.errors import IllegalMove
from kibitz.engine.model.fields import Visibility
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.view.scene import Paper, Scene, cards_in
from kibitz.terminal.drawing import draw_glossary, draw_result, draw_scene
from kibitz.terminal.keyboard import Keyboard
from kibitz.terminal.menu import Menu
from kibitz.terminal.pages import help_page, rules_page
from kibitz.terminal.saving import SaveFile
from kibitz.terminal.seating import Sitter
from kibitz.terminal.style import FAINT, YOU, Style, printable
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, whole_number

_ROOMY = 50  # lines that a board and its whole menu need
_RECAP = 8  # lines of story shown on resuming


class Sitting:
    """One run of `kibitz play`, from the first prompt to the end or to quitting."""

    def __init__(
        self, console: Console, match: Match, sitters: Sequence[Sitter], file: SaveFile
    ) -> None:
        self._console, self._match, self._sitters, self._file = console, match, sitters, file
        self._listing = match.config.loaded
        self._style = Style(
            console, [sitter.name for sitter in sitters], match.config.spec.seat_names
        )
        self._keyboard = Keyboard(console)
        self._draft = match.observe(None).partial_move()
        self._bot_seed = derived_seed("bots", match.config.seed)
        self._people = [seat for seat, sitter in enumerate(sitters) if sitter.bot is None]
        # Whose secrets may be on the screen. With several people, nobody's between turns.
        self._viewer = self._people[0] if len(self._people) == 1 else None
        self._told = {
            viewer: max(len(match.observe(viewer).log) - _RECAP, 0) if match.moves_made else 0
            for viewer in (None, *self._people)
        }

    def run(self) -> None:
        """Play until the end, or until someone leaves. Whatever was played is saved."""
        match = self._match
        self._welcome()
        try:
            while match.to_act:
                self._next_move()
            self._finish()
        except (EOFError, KeyboardInterrupt) as leaving:
            self._console.print()
            self._wipe()
            if isinstance(leaving, KeyboardInterrupt):
                raise
        finally:
            self._keep()

    def _welcome(self) -> None:
        self._console.print(Text(printable(self._listing.spec.title), "bold"))
        seats = [f"{s.name} ({s.bot})" if s.bot else s.name for s in self._sitters]
        self._note(f"Clockwise: {listed(seats)}.")
        if self._people:
            self._note("Type a move or its number. Also: help, hint, undo, rules, save, quit.")
        self._console.print()

    def _next_move(self) -> None:
        match = self._match
        people = [seat for seat in match.to_act if seat in self._people]
        if len(self._people) < 2:
            self._tell_story(self._viewer)
        if people:
            self._hand_over(self._viewer if self._viewer in people else people[0])
        else:
            seat = match.to_act[0]
            bot = built_in_bot(self._sitters[seat].bot, self._bot_seed)
            match.play(seat, bot.choose(match.observe(seat)))
        if people or not match.to_act or match.to_act[0] in self._people:
            self._autosave()

    def _hand_over(self, seat: int) -> None:
        if seat != self._viewer and self._has_secrets():
            self._wipe()
            self._tell_story(None)
            if self._keyboard.live:
                self._console.print(Text("\nPass the keyboard to ") + self._style.name(seat) + ".")
                if self._keyboard.ask("Press Enter when only they can see. ").lower() == "quit":
                    raise EOFError
                self._keyboard.wipe()
        self._viewer = seat
        self._tell_story(seat if len(self._people) < 2 or self._has_secrets() else None)
        self._take_turn(seat)

    def _wipe(self) -> None:
        """Take a person's secrets off a screen that others share."""
        if len(self._people) > 1 and self._viewer is not None and self._has_secrets():
            self._keyboard.wipe()

    def _has_secrets(self) -> bool:
        question, fields = self._match.state.decision, self._listing.spec.fields.values()
        told_in_private = any(event.to is not None for event in self._match.state.story)
        sealed = bool(question and question.then)
        return (
            sealed or told_in_private or any(f.visibility is not Visibility.PUBLIC for f in fields)
        )

    def _take_turn(self, seat: int) -> None:
        """Prompt until a move is made or taken back."""
        seen = self._match.observe(seat)
        self._draft = seen.partial_move()
        self._draw(seen)
        name = self._style.names[seat]
        while True:
            text = self._keyboard.ask("> " if name == YOU else f"{name}> ")
            try:
                if self._obey(text, seen):
                    self._console.print()
                    return
            except KibitzError as error:
                self._console.print(self._style.sentence(str(error), "yellow"))

    def _obey(self, text: str, seen: Observation) -> bool:
        """Act on one line. True if the position has changed."""
        assert seen.seat is not None
        word, _, rest = text.replace("\u00a0", " ").partition(" ")
        is_move = text.casefold() in map(str.casefold, seen.legal_moves)
        match "" if is_move else word.casefold():
            case "help" | "?":
                self._console.print(help_page(self._listing.spec))
            case "hint":
                move = built_in_bot("strong", self._bot_seed + 1).choose(seen)
                self._console.print(self._style.sentence(f"A strong bot would {move}."))
            case "look":
                self._draw(seen, whole=True)
            case "story":
                self._told[seen.seat] = 0
                self._tell_story(seen.seat)
            case "rules":
                self._console.print(rules_page(self._listing, self._match.config.options))
            case "save":
                name = os.path.expanduser(rest.strip().strip("'\""))  # noqa: PTH111
                self._file.save_as(Path(name) if name else None)
                self._note(f"Saved to {self._file.path}.")
            case "quit" | "exit" | "q" if not rest:
                raise EOFError
            case "undo" if self._draft.given:
                self._draft = seen.partial_move()
                self._ask(seen, seen.scene())
            case "undo":
                self._undo(seen.seat)
                return True
            case _:
                if whole := self._draft.take(self._meant(text)):
                    self._match.play(seen.seat, whole)
                    return True
                self._ask(seen, seen.scene())
        return False

    def _meant(self, text: str) -> str:
        moves, number = list(map(str, self._draft.options)), whole_number(text)
        if not text and len(moves) == 1:
            return moves[0]
        if not text or (number is not None and not 1 <= number <= len(moves)):
            raise IllegalMove(f"Type a move, a number from 1 to {len(moves)}, or help.")
        return text if number is None else moves[number - 1]

    def _undo(self, seat: int) -> None:
        if len(self._people) > 1:
            raise KibitzError("You can undo only when the other players are all bots.")
        mine = [at for at, (mover, _) in enumerate(self._match.state.moves) if mover == seat]
        if not mine:
            raise KibitzError("You have no move to undo.")
        undone = self._match.state.moves[mine[-1]][1]
        self._match.rewind(mine[-1])
        self._told[seat] = len(self._match.observe(seat).log)
        self._console.print(self._style.sentence(f"Took back: {undone}."))

    def _draw(self, seen: Observation, *, whole: bool = False) -> None:
        console, scene = self._console, seen.scene()
        console.rule(style=FAINT, characters=self._style.mark("rule"))
        if not whole:  # the story has just told what the papers say
            scene = replace(scene, parts=[p for p in scene.parts if not isinstance(p, Paper)])
        console.print(draw_scene(scene, self._style, seen.to_act))
        console.print()
        if seen.legal_moves:
            if faces := draw_glossary(cards_in(scene, seen.seat), self._style, whole=whole):
                console.print(faces)
            self._ask(seen, scene, whole=whole)

    def _ask(self, seen: Observation, scene: Scene, *, whole: bool = False) -> None:
        console, draft = self._console, self._draft
        so_far = f"So far: {listed(draft.given)}." if draft.given else seen.prompt or "Your move."
        step = f" Choose your {draft.step}." if draft.step else ""
        console.print(self._style.sentence(so_far + step, "bold"))
        cramped = console.is_terminal and console.height < _ROOMY
        menu = Menu(draft.options, self._listing.spec, scene, self._style)
        console.print(menu.draw(whole=whole, cramped=cramped))

    def _tell_story(self, viewer: int | None) -> None:
        log = self._match.state.story_heard_by(viewer)
        for line in log[self._told[viewer] :]:
            self._console.print(self._style.sentence(line))
        self._told[viewer] = len(log)

    def _finish(self) -> None:
        viewer = self._viewer if len(self._people) == 1 else None
        self._wipe()
        self._tell_story(viewer)
        seen = self._match.observe(viewer)
        self._draw(seen)
        assert seen.result is not None
        self._console.print(draw_result(seen.result, self._style))
        self._console.print()

    def _autosave(self) -> None:
        try:
            self._file.update()
        except KibitzError as error:
            self._note(f"{error} The game goes on; try save with another name.")

    def _keep(self) -> None:
        if not self._file.path and not (self._people and self._match.moves_made):
            return
        try:
            self._file.save_as()
        except KibitzError as error:
            self._note(str(error))
            self._file.path = None
            self._file.save_as()
        self._note(f"Saved. To {'see it again' if self._match.result else 'go on'}:")
        self._console.print(printable(f"  {self._file.next_command}"), soft_wrap=True)

    def _note(self, text: str) -> None:
        self._console.print(Text(printable(text), FAINT))
