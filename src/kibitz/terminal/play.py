"""Plays a match at one keyboard."""

import os
from collections import deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.text import Text

from kibitz.bots.background.learner import STILL_LEARNING, BackgroundLearner
from kibitz.bots.registry import built_in_bot
from kibitz.engine.components.chance import derived_seed
from kibitz.engine.errors import AmbiguousMove, IllegalMove, UnreadableMove
from kibitz.engine.model.fields import Visibility
from kibitz.engine.play.answers import amounts_text, are_answers, offered_cards, typed_answer
from kibitz.engine.play.match import Match
from kibitz.engine.play.observation import Observation
from kibitz.engine.play.offers import Offer, offer_in
from kibitz.engine.view.board_words import is_a_large_map
from kibitz.engine.view.scene import Scene, cards_in
from kibitz.engine.view.scene_text import SceneText, asking_text
from kibitz.hosting.game.hints import give_hint
from kibitz.terminal.drawing import draw_glossary, draw_result, draw_scene
from kibitz.terminal.keyboard import Keyboard
from kibitz.terminal.menu import Menu
from kibitz.terminal.offers import in_fixed_time, who_speaks_up
from kibitz.terminal.pages import help_page, rules_page
from kibitz.terminal.saving import SaveFile
from kibitz.terminal.seating import Participant
from kibitz.terminal.style import FAINT, YOU, Style, printable
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed, whole_number

_ROOMY_HEIGHT = 50  # A board and its whole menu need this many lines.
_RECAP_LINES = 8  # This much of the story is shown when a saved game is resumed.


class PlaySession:
    """One run of `kibitz play`, from the first prompt until the game ends or someone quits."""

    def __init__(
        self, console: Console, match: Match, players: Sequence[Participant], file: SaveFile
    ) -> None:
        self._console, self._match, self._players, self._file = console, match, players, file
        self._spec = match.config.spec
        self._style = Style(console, [player.name for player in players], self._spec.seat_names)
        self._keyboard = Keyboard(console)
        self._partial = match.observe(None).partial_move()
        self._steps: list[str] = []  # These are the steps so far of a big move.
        self._bot_seed = derived_seed("bots", match.config.seed)
        self._bots = {
            seat: built_in_bot(player.bot, self._bot_seed)
            for seat, player in enumerate(players)
            if player.bot
        }
        self._warnings: deque[str] = deque()  # They wait here, so that none interrupts typing.
        self._learner = BackgroundLearner(self._warnings.append)
        self._was_learning = self._repeatable = False
        self._passed_for: set[int] = set()  # Nobody was asked for the moves at these indexes.
        self._people = [seat for seat, player in enumerate(players) if player.bot is None]
        # This seat's secrets may be on the screen. Several people begin with a spectator's view.
        self._viewer = self._people[0] if len(self._people) == 1 else None
        self._lines_shown = {
            seat: max(len(match.observe(seat).log) - _RECAP_LINES, 0) if match.moves_made else 0
            for seat in (None, *self._people)
        }

    def run(self, *, repeatable: bool = False) -> None:
        """Plays until the end, or until someone leaves. Whatever was played is saved.

        With `repeatable`, the first move waits until the cache has been read. So bots that have
        learnt the game use what they learnt from the start.
        """
        self._repeatable = repeatable
        self._welcome()
        try:
            if self._match.to_act:
                self._learner.want(self._match.config, self._bots.values())
                for bot in self._bots.values() if repeatable else ():
                    self._learner.model(self._match.config, bot, wait=None)
            while self._match.to_act:
                self._next_move()
            self._finish()
        except (EOFError, KeyboardInterrupt) as interruption:
            self._console.print()
            self._hide_secrets()
            if isinstance(interruption, KeyboardInterrupt):
                raise
        finally:
            try:
                if self._is_learning():
                    self._note("The bots had not finished learning. `kibitz train` lets them.")
                self._save_on_exit()
            finally:
                self._learner.close()

    def _welcome(self) -> None:
        self._console.print(Text(printable(self._spec.title), "bold"))
        if self._spec.goal:
            self._console.print(self._style.sentence(f"Goal: {self._spec.goal}"))
        seats = [f"{p.name} ({p.bot})" if p.bot else p.name for p in self._players]
        self._note(f"Clockwise: {listed(seats)}.")
        if self._people:
            self._note("Type a move or its number. Also: help, hint, undo, rules, save, quit.")
        self._console.print()

    def _next_move(self) -> None:
        match = self._match
        people = [seat for seat in match.to_act if seat in self._people]
        if len(self._people) < 2:
            self._show_story(self._viewer)
        self._tell_of_learning()
        if self._people and self._spec.has_coroutines and (offer := offer_in(match.state)):
            self._make_offer(offer)
        elif people:
            self._hand_over(self._viewer if self._viewer in people else people[0])
        else:
            seat = match.to_act[0]
            seen = match.observe(seat)
            match.play(seat, self._learner.choose(match.config, self._bots[seat], seen))
        if people or not match.to_act or match.to_act[0] in self._people:
            try:
                self._file.update()
            except KibitzError as error:
                self._note(f"{error} The game goes on; try save with another name.")

    def _make_offer(self, offer: Offer) -> None:
        """Neither who is asked nor how long it takes shows who could have taken it up."""
        match, decision = self._match, self._match.state.decision
        answers = self._answers_of_bots(offer)
        people = [seat for seat in offer.candidates if seat in self._people]
        # A person who has the screen to themselves can be asked without anyone seeing.
        hidden = [s for s in people if s in offer.uncertain and people != [self._viewer]]
        for seat in people:
            if seat in offer.able and seat not in hidden and match.state.decision is decision:
                self._hand_over(seat)
        while hidden and (volunteer := self._ask_the_room(offer, hidden)) is not None:
            hidden.remove(volunteer)
            self._hand_over(volunteer)
        for seat in offer.seats:
            if match.state.decision is decision and seat in match.to_act:
                self._passed_for.add(match.moves_made)
                match.play(seat, answers.get(seat, offer.decline))

    def _answers_of_bots(self, offer: Offer) -> dict[int, str]:
        match = self._match
        choosers = {
            seat: partial(self._learner.choose, match.config, self._bots[seat], match.observe(seat))
            for seat in offer.seats
            if seat in self._bots and seat in offer.able
        }
        hidden = {seat: choosers.pop(seat) for seat in offer.uncertain if seat in choosers}
        answers = {seat: choose() for seat, choose in choosers.items()}
        bots = len(offer.uncertain & self._bots.keys())
        if bots and self._keyboard.interactive:
            return answers | in_fixed_time(hidden, bots, may_overrun=self._repeatable)
        return answers | {seat: choose() for seat, choose in hidden.items()}

    def _ask_the_room(self, offer: Offer, seats: Sequence[int]) -> int | None:
        self._hide_secrets()
        self._viewer = None
        self._show_story(None)
        verb = "react" if offer.is_reaction else "make a choice"
        return who_speaks_up(self._console, self._keyboard, self._style, seats, verb)

    def _is_learning(self) -> bool:
        config = self._match.config
        return any(self._learner.is_learning(config, bot) for bot in self._bots.values())

    def _tell_of_learning(self) -> None:
        learner, config, bots = self._learner, self._match.config, self._bots.values()
        was_learning, self._was_learning = self._was_learning, self._is_learning()
        if self._was_learning and not was_learning:
            self._note(STILL_LEARNING)
        elif (
            was_learning and not self._was_learning and any(learner.model(config, b) for b in bots)
        ):
            self._note("The bots have learnt this game.")
        while self._warnings:
            self._note(self._warnings.popleft())

    def _hand_over(self, seat: int) -> None:
        if seat != self._viewer and self._has_secrets():
            self._hide_secrets()
            self._show_story(None)
            if self._keyboard.interactive:
                self._console.print(Text("\nPass the keyboard to ") + self._style.name(seat) + ".")
                if self._keyboard.ask("Press Enter when only they can see. ").lower() == "quit":
                    raise EOFError
                self._keyboard.wipe()
        self._viewer = seat
        self._show_story(seat if len(self._people) < 2 or self._has_secrets() else None)
        self._take_turn(seat)

    def _hide_secrets(self) -> None:
        """Clears one person's secrets from a screen that other people share."""
        if len(self._people) > 1 and self._viewer is not None and self._has_secrets():
            self._keyboard.wipe()

    def _has_secrets(self) -> bool:
        state, fields = self._match.state, self._spec.fields.values()
        sealed = bool(state.decision and state.decision.then)
        private_lines = any(line.to is not None for line in state.story)
        return sealed or private_lines or any(f.visibility is not Visibility.PUBLIC for f in fields)

    def _take_turn(self, seat: int) -> None:
        """Prompts until a move is made or taken back."""
        view = self._match.observe(seat)
        self._partial, self._steps = view.partial_move(), []
        self._draw(view)
        name = self._style.names[seat]
        while True:
            text = self._keyboard.ask("> " if name == YOU else f"{name}> ")
            try:
                if self._handle(text, seat, view):
                    self._console.print()
                    return
                if view.steps.verbs:
                    view = self._match.observe(seat)
            except KibitzError as error:
                self._console.print(self._style.sentence(str(error), "yellow"))

    def _handle(self, text: str, seat: int, view: Observation) -> bool:
        """Acts on one line, and returns whether the position has changed."""
        word, _, rest = text.replace("\u00a0", " ").partition(" ")
        is_move, config = text.casefold() in map(str.casefold, view.legal_moves), self._match.config
        match "" if is_move else word.casefold():
            case "help" | "?":
                self._console.print(help_page(self._spec))
            case "hint":
                for line in give_hint(config, view, self._learner, self._bot_seed + 1).lines():
                    self._console.print(self._style.sentence(line))
            case "look":
                self._draw(view, full=True)
            case "story":
                self._lines_shown[seat] = 0
                self._show_story(seat)
            case "rules":
                self._console.print(rules_page(config.loaded, config.options))
            case "save":
                name = os.path.expanduser(rest.strip().strip("'\""))  # noqa: PTH111
                self._file.save_as(Path(name) if name else None)
                self._note(f"Saved to {self._file.path}.")
            case "quit" | "exit" | "q" if not rest:
                raise EOFError
            case "undo" if self._partial.given:
                self._partial = view.partial_move()
                self._prompt(view, view.scene())
            case "undo" if view.steps.begun:
                self._steps.pop()
                self._match.resume(seat, self._steps[-1] if self._steps else "")
                self._prompt_for_step(seat)
            case "undo":
                self._undo(seat)
                return True
            case _:
                return self._take(text, seat, view)
        return False

    def _take(self, text: str, seat: int, view: Observation) -> bool:
        """Acts on a move or a part of one, and returns whether the position has changed."""
        try:
            complete = self._partial.take(self._move_text(text))
        except (AmbiguousMove, UnreadableMove):
            menu = Menu(self._partial.options, self._spec, view.scene(), self._style)
            if (from_cell := menu.draw_from(text)) is None:
                raise
            self._console.print(from_cell)
            return False
        if complete:
            return self._play(seat, complete)
        self._prompt(view, view.scene())
        return False

    def _play(self, seat: int, move: str) -> bool:
        """Returns False if this is only a step of a big move."""
        made = self._match.moves_made
        self._match.play(seat, move)
        if self._match.moves_made == made:
            self._steps.append(move)
            self._prompt_for_step(seat)
        return self._match.moves_made > made

    def _prompt_for_step(self, seat: int) -> None:
        view = self._match.observe(seat)
        self._partial = view.partial_move()
        self._prompt(view, view.scene())

    def _move_text(self, text: str) -> str:
        """A number picks from the menu, and an empty line picks the only move."""
        moves = list(map(str, [*self._partial.options, *self._partial.steps.offered]))
        number, options = whole_number(text), self._partial.options
        if are_answers(options) and not self._partial.steps.verbs:
            if answer := typed_answer(text, options, self._style.names):
                return answer
            if (amounts := amounts_text(options)) and (number is not None or not text):
                raise IllegalMove(f"Type a number: {amounts}.")
        if not text and len(moves) == 1:
            return moves[0]
        if not text or (number is not None and not 1 <= number <= len(moves)):
            raise IllegalMove(f"Type a move, a number from 1 to {len(moves)}, or help.")
        return text if number is None else moves[number - 1]

    def _undo(self, seat: int) -> None:
        if len(self._people) > 1:
            raise KibitzError("You can undo only when the other players are all bots.")
        mine = [(at, move) for at, (by, move) in enumerate(self._match.state.moves) if by == seat]
        mine = [(at, move) for at, move in mine if at not in self._passed_for]
        if not mine:
            raise KibitzError("You have no move to undo.")
        self._match.rewind(mine[-1][0])
        self._passed_for = {at for at in self._passed_for if at < mine[-1][0]}
        self._lines_shown[seat] = len(self._match.observe(seat).log)
        self._console.print(self._style.sentence(f"Took back: {mine[-1][1]}."))

    def _draw(self, view: Observation, *, full: bool = False) -> None:
        console, style, scene = self._console, self._style, view.scene()
        console.rule(style=FAINT, characters=style.mark("rule"))
        text = SceneText(scene, () if full else view.log, spread=full)
        console.print(draw_scene(text, style, view.to_act))
        console.print()
        if view.legal_moves:
            if not full and any(map(is_a_large_map, text.boards)):
                self._note("`look` lists every place, with its links.")
            cards = [*offered_cards(view.moves), *cards_in(scene, view.seat)]
            if faces := draw_glossary(cards, self._spec.card_styles, style, full=full):
                console.print(faces)
            self._prompt(view, scene, full=full)

    def _prompt(self, view: Observation, scene: Scene, *, full: bool = False) -> None:
        console, move = self._console, self._partial
        prompt = f"So far: {listed(move.given)}." if move.given else view.prompt or "Your move."
        if move.steps.begun:
            prompt = f"So far: {move.steps.begun}"
        step = f" Choose your {move.step}." if move.step else ""
        if scene.asking:
            is_reaction = bool(view.view.decision and view.view.decision.first is not None)
            asking = asking_text(scene.asking, self._spec.card_styles, is_reaction=is_reaction)
            console.print(self._style.sentence(asking))
        console.print(self._style.sentence(prompt + step, "bold"))
        cramped = console.is_terminal and console.height < _ROOMY_HEIGHT
        menu = Menu(move.options, self._spec, scene, self._style)
        console.print(menu.draw(full=full, cramped=cramped))
        if move.steps.verbs:
            console.print(menu.draw_steps(move.steps, full=full))

    def _show_story(self, viewer: int | None) -> None:
        story = self._match.state.story_heard_by(viewer)
        for line in story[self._lines_shown[viewer] :]:
            self._console.print(self._style.sentence(line))
        self._lines_shown[viewer] = len(story)
        if len(self._people) > 1 and not self._has_secrets():  # Everyone has read it together.
            self._lines_shown = dict.fromkeys(self._lines_shown, len(story))

    def _finish(self) -> None:
        viewer = self._viewer if len(self._people) == 1 else None
        self._hide_secrets()
        self._show_story(viewer)
        view = self._match.observe(viewer)
        self._draw(view)
        assert view.result is not None
        self._console.print(draw_result(view.result, self._style, view.winning_team))
        self._console.print()

    def _save_on_exit(self) -> None:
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
