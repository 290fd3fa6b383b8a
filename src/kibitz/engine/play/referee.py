"""Running a game's rules in CPython: listing legal moves, checking a move, and making it."""

from collections.abc import Callable

from kibitz.engine import limits
from kibitz.engine.analysis.source import blame, error_at_function
from kibitz.engine.components.seats import Seat
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.guards.budget import Budget, BudgetExceeded
from kibitz.engine.guards.write_guard import CHECKS, SCORES, TEAMS
from kibitz.engine.knowledge.history import announced_text
from kibitz.engine.model.big_moves import legal_moves_of
from kibitz.engine.model.choices import Kind
from kibitz.engine.model.moves import Move
from kibitz.engine.model.spec import GameSpec
from kibitz.engine.model.teams import allies_by_seat, team_of, winners_by_score, with_allies
from kibitz.engine.model.types import IntType
from kibitz.engine.play.answers import answer_text, told_text
from kibitz.engine.play.state import Ending, Result, State
from kibitz.engine.view.last_move import Before, open_boards
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_SCORE = IntType()


def set_up(state: State) -> None:
    with Budget():
        state.zones.guard.run(state.game.setup)
    if state.decision or state.ending:
        raise RulesError("setup() only lays the table; ask for the first move in start()")


def start(state: State) -> None:
    with Budget():
        _run(state, state.game.start)
        _run_to_next_decision(state, state.spec.cls.start, ())
    if state.spec.teams:
        allies(state)  # A fault in how they are given shows at once, and not only at the end.


def legal_moves(state: State, seat: Seat) -> list[Move]:
    """They are all whole. A type of move that is too big to list has only a sample here."""
    if not state.decision or seat not in state.to_act:
        return []
    for last_resort in (False, True):
        verbs = (verb for verb in state.decision.move_types if verb.last_resort is last_resort)
        with state.zones.guard.read_only(CHECKS):
            moves = [move for verb in verbs for move in legal_moves_of(verb, state.game, seat)]
        if moves:
            return moves
    hint = "" if state.moves or state.spec.defines("start") else "; define start()"
    raise RulesError(f"{seat} was asked to move and has no legal move{hint}")


def why_illegal(state: State, seat: Seat, move: Move) -> str | None:
    """Why a seat that owes a move can't make this one, or None if it can."""
    if not state.decision or move.type not in state.decision.move_types:
        verbs = dict.fromkeys(move.type.name for move in legal_moves(state, seat))
        return f"right now you can only {listed(verbs, 'or')}"
    if move.type.last_resort and not legal_moves(state, seat)[0].type.last_resort:
        return "that is only for when you have no other move"
    with state.zones.guard.read_only(CHECKS):
        return move.type.refusal(state.game, seat, move.values)


def submit(state: State, seat: Seat, move: Move) -> None:
    """Make a legal move. Sealed moves wait until the last is in, and then all take effect."""
    is_made_up = not state.stack.follows_secrets  # Such a world is never drawn.
    if is_made_up or not state.spec.constants.boards:
        _submit(state, seat, move)
        return
    before = Before(len(state.history), open_boards(state.game))
    _submit(state, seat, move)
    if len(state.history) > before.moves:  # Nobody may learn of a pass, or of a move still sealed.
        state.before_last_move = before


def _submit(state: State, seat: Seat, move: Move) -> None:
    decision = state.decision
    assert decision is not None
    state.moves.append((seat, move))
    if decision.then is None:
        _make_open_move(state, seat, move)
        return
    state.sealed[seat] = move
    if len(state.sealed) == len(decision.seats):
        chosen, state.sealed, state.decision = state.sealed, {}, None
        if decision.first is not None:  # Only one reaction is made, and nobody learns of the rest.
            order = [one for one in state.game.clockwise(decision.first) if one in chosen]
            seat = next((one for one in order if not chosen[one].type.is_built_in), min(chosen))
            _make_open_move(state, seat, chosen[seat])
            return
        state.history.add_sealed(decision, chosen)
        last_run = state.stack.frames[0].coroutine.body if state.stack.frames else decision.then
        told = len(state.story)
        with Budget():
            for owner in decision.seats:
                _apply_sealed_move(state, owner, chosen[owner], first=owner == decision.seats[0])
            _run(state, decision.then, state.game)
            if not _said_since(state, told):
                for owner in decision.seats:
                    _announce(state, owner, chosen[owner])
            moves = tuple((owner, chosen[owner]) for owner in decision.seats)
            _run_to_next_decision(state, last_run, moves)


def retract(state: State, seat: Seat) -> None:
    """Take back a seat's sealed move."""
    move = state.sealed.pop(seat)
    latest = len(state.moves) - 1 - state.moves[::-1].index((seat, move))
    del state.moves[latest]


def allies(state: State) -> list[tuple[int, ...]]:
    """For each seat, the seats that are really on its team, itself included. It may be secret."""
    spec, game = state.spec, state.game
    if spec.teams is None:
        return allies_by_seat([0 if spec.cooperative else None] * game.players)
    with state.zones.guard.read_only(TEAMS):
        return allies_by_seat([team_of(spec.teams, game, seat) for seat in game.seats])


def explain_fault(error: BaseException, spec: GameSpec) -> KibitzError:
    """Turn whatever running the rules raised into an error that names their file and line."""
    if type(error) is KibitzError:  # This is the caller's doing, such as a bad stated roll.
        return KibitzError(str(error))
    if isinstance(error, IllegalMove):
        why = RulesError("raise IllegalMove in the move's own method, not in a helper")
        error = why.with_traceback(error.__traceback__)
    return blame(error, spec.file)


def _run(state: State, rule: Callable[..., object], *arguments: object) -> None:
    """Call a rule, and then go on with any coroutines that were waiting for it."""
    if state.spec.has_coroutines:
        state.zones.guard.run(lambda: state.stack.carry_on(rule(*arguments)))
    else:
        state.zones.guard.run(rule, *arguments)


def _make_open_move(state: State, seat: Seat, move: Move) -> None:
    stack, state.decision = state.stack, None
    last_run = stack.frames[0].coroutine.body if stack.frames else move.type.method
    with Budget():
        stack.moving = seat, move
        _apply_open_move(state, seat, move)
        stack.moving = None
        _run_to_next_decision(state, last_run, ((seat, move),))


def _apply_open_move(state: State, seat: Seat, move: Move) -> None:
    told = len(state.story)
    _run(state, _run_effect, state, seat, move, False)
    if move.type.is_built_in:
        _tell_of_choice(state, seat, move, told)
        return
    silent = len(state.story) == told  # Rules that say nothing still get a story, without secrets.
    announced = "" if _said_since(state, told) else _announce(state, seat, move)
    verb_told = silent and not announced
    if verb_told:
        state.narrate(f"{seat} chose to {move.type.name}.", None)
    if silent and str(move) != (announced or move.type.name):
        state.narrate(f"Your move was {_told(state, move)}.", seat)
    state.history.add(seat, move, verb_told=verb_told)


def _tell_of_choice(state: State, seat: Seat, move: Move, told: int) -> None:
    """What was chosen stays a secret unless the rules say it. Nothing is told of a pass."""
    if move.type in state.spec.choice_moves[Kind.REACTION, False]:
        return
    if not _said_since(state, told):
        state.narrate(f"Your answer was {answer_text(move)}.", seat)
    state.history.add(seat, move, verb_told=False)


def _said_since(state: State, told: int) -> bool:
    """Whether the rules have said anything to everyone since the story had this length."""
    return None in [line.to for line in state.story[told:]]


def _announce(state: State, seat: Seat, move: Move) -> str:
    """Tell everyone whatever is announced of a move, and return that text."""
    if text := announced_text(move):
        told = "; ".join(_told(state, one) for one in move.clauses if one.type.announced)
        state.narrate(f"{seat} chose to {told}.", None)
    return text


def _told(state: State, move: Move) -> str:
    """Stored records of games without coroutines give seats as numbers, and must still replay."""
    return told_text(move) if state.spec.has_coroutines else str(move)


def _apply_sealed_move(state: State, seat: Seat, move: Move, *, first: bool) -> None:
    told = len(state.story)
    try:
        state.zones.guard.run(_run_effect, state, seat, move, True)
    except Exception as error:
        callers_doing = isinstance(error, KibitzError) and not isinstance(error, RulesError)
        if first or callers_doing or isinstance(error, BudgetExceeded):
            raise
        clash = "Earlier seats' sealed moves had taken effect; if they clash, test for that."
        raise RulesError(f"{blame(error, state.spec.file)} {clash}") from error
    if len(state.story) == told:
        noun = "answer" if move.type.is_built_in else "move"
        state.narrate(f"Your {noun} was {_told(state, move)}.", seat)
    if state.decision or state.ending:
        name = move.type.method.__name__
        raise RulesError(f"{name}() is sealed, so leave ask() and end() to its `then`")


def _run_effect(state: State, seat: Seat, move: Move, sealed: bool) -> object:
    """Return what the move's method does."""
    result = None
    arguments = move.type.arguments(state.game, seat, move.values)
    for clause, (_, own) in zip(move.clauses, move.type.by_clause(arguments), strict=True):
        if sealed and _lapses(state, seat, clause):
            state.narrate(f"Your move, {clause}, came too late and had no effect.", seat)
        elif state.zones.has_copies and not sealed and clause is move:
            values = [
                part.as_offered(state.game, seat, own[index], move.values[:index])
                for index, part in enumerate(move.type.parts)
            ]
            result = move.type.effect(state.game, seat, *values)
        else:
            result = clause.type.effect(state.game, seat, *own)
    return result


def _lapses(state: State, seat: Seat, clause: Move) -> bool:
    """Whether earlier sealed moves have spoilt something that this one's checks worked out."""
    if clause.type.lapse_check is None:
        return False
    try:
        with state.zones.guard.read_only(CHECKS):
            return clause.type.lapse_check(state.game, seat, *clause.values) is not None
    except BudgetExceeded:
        raise
    except Exception:
        return True


def _run_to_next_decision(
    state: State, last_run: Callable[..., object], moves: tuple[tuple[Seat, Move], ...]
) -> None:
    """Go on until someone owes a move or the game is over. `last_run` should have said which."""
    for _ in range(limits.MOVES):
        if state.ending:
            state.result = _result(state, state.ending)
            return
        if state.decision is None:
            why = f"{last_run.__name__}() must finish with ask(), ask_sealed() or end()"
            raise error_at_function(last_run, why)
        if state.decision.seats or state.decision.then is None:
            state.begin_decision(moves)
            return
        then, state.decision = state.decision.then, None
        _run(state, then, state.game)
        last_run = then
    raise RulesError(f"{last_run.__name__}() goes on for ever without asking anyone")


def _result(state: State, ending: Ending) -> Result:
    seats, teams = state.game.seats, allies(state)
    winners = None if ending.winners is None else with_allies(ending.winners, teams)
    if winners is None or state.spec.defines("score"):
        scores = tuple(_score(state, seat) for seat in seats)
    else:
        scores = tuple(int(seat in winners) for seat in seats)
    if winners is None:
        winners = winners_by_score(scores, teams)
    return Result(scores, winners, ending.reason)


def _score(state: State, seat: Seat) -> int:
    with state.zones.guard.read_only(SCORES):
        score = state.game.score(seat)
    try:
        return _SCORE.fit(score, 0)
    except ValueError:
        hint = {float: "; divide with //", type(None): "; add a `return`"}.get(type(score), "")
        raise error_at_function(state.spec.cls.score, f"score() must be {_SCORE}{hint}") from None
