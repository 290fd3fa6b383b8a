"""The actions of players at a table. People, bots and clocks all move through `_move`."""

from collections.abc import Callable

from kibitz.bots.background.learner import BackgroundLearner
from kibitz.engine.errors import IllegalMove, RulesError
from kibitz.engine.notation.step_parser import has_dots
from kibitz.hosting import limits
from kibitz.hosting.errors import NotAllowed, NotNow, Stale, TooMany
from kibitz.hosting.game.hints import Hint
from kibitz.hosting.game.hosted_game import MoveContext
from kibitz.hosting.table import journal as j
from kibitz.hosting.table.seating import (
    come_back,
    require_journal_space,
    require_playing,
    require_seat,
)
from kibitz.hosting.table.state import MAX_MISSED_MOVES, ScheduledMove, Table
from kibitz.hosting.util.text import clean_text
from kibitz.util.errors import KibitzError

_ANSWERED = "Your move is already sealed. Take it back to choose another."


def play(table: Table, seat: int, move: str, request_id: str, decision: int | None = None) -> bool:
    """Makes a person's move, or a step of a big one. Returns False if it was made before."""
    if not 1 <= len(request_id) <= limits.REQUEST_ID:
        raise KibitzError(f"A request_id has from 1 to {limits.REQUEST_ID} characters.")
    if (seat, request_id) in table.requests:
        return False
    _require_current(table, decision)
    if table.window and not table.is_asked(seat):
        raise IllegalMove(_ANSWERED if seat in table.answers else "It is not your move.")
    step = table.game.read_step(seat, move, table.occupants[seat].draft)
    if step and not step.is_whole:
        _keep_draft(table, seat, str(step))
    elif table.window:
        _answer(table, seat, str(step or move), request_id)
    else:
        _move(table, seat, str(step or move), "person", request_id)
    come_back(table, seat)
    return True


def save_draft(table: Table, seat: int, clauses: str, decision: int | None = None) -> None:
    """Keep the steps of a move that the seat has chosen so far. With none, start again."""
    _require_current(table, decision)
    if not table.is_asked(seat):
        raise NotNow("It is not your move.")
    step = table.game.read_step(seat, clauses, "") if clauses else None
    if step and not step.is_whole:
        clauses = str(step)
    elif clauses:
        begin = table.view(seat).draft
        begun = begin() if begin else None
        if not begun or begun.take(clauses) is not None:
            raise KibitzError("That is not the beginning of a move.")
        clauses = "; ".join(map(str, begun.given))
    _keep_draft(table, seat, clauses)


def _keep_draft(table: Table, seat: int, draft: str) -> None:
    if draft != table.occupants[seat].draft:
        require_journal_space(table)
        table.append(j.Drafted(seat, draft))


def prepare_scheduled_move(
    table: Table, scheduled: ScheduledMove, learner: BackgroundLearner | None = None
) -> Callable[[], str]:
    """Returns a function that chooses the move which is due. It may run on any thread."""
    if scheduled.by == "window":
        return lambda: ""
    if scheduled.by == "clock" and (named := table.game.absent_move(scheduled.seat)):
        return lambda: named
    return table.game.prepare_bot_move(scheduled.seat, scheduled.bot, learner)


def play_scheduled_move(table: Table, scheduled: ScheduledMove, move: str) -> None:
    """Make a bot's move, unless the table moved on while the bot was thinking."""
    if table.scheduled_move() != scheduled:
        return
    if scheduled.by == "window":
        _close_window(table)
        return
    if chosen := table.occupants[scheduled.seat].draft:
        move = table.game.apply_draft(scheduled.seat, chosen, move)
    try:
        if table.window:
            _answer(table, scheduled.seat, move, None)
            return
        _move(table, scheduled.seat, move, scheduled.by, None)
    except IllegalMove as error:
        raise RulesError(f"The move made for an absent seat was refused. {error}") from None
    if table.occupants[scheduled.seat].missed >= MAX_MISSED_MOVES and table.status == "playing":
        table.append(j.Left(scheduled.seat, None))


def _answer(table: Table, seat: int, move: str, request_id: str | None) -> None:
    table.append(j.Answered(seat, table.game.read(seat, move), request_id))
    scheduled = table.scheduled_move()
    is_due = scheduled and not scheduled.stopped and scheduled.due <= table.now
    if scheduled and is_due and scheduled.by == "window":
        _close_window(table)


def _close_window(table: Table) -> None:
    """Makes every seat's move in one write, and in an order that says nothing."""
    window = table.window
    assert window is not None
    for seat in window.offer.seats:
        request_id = window.answers[seat].request_id if seat in window.answers else None
        _move(table, seat, window.move_of(seat), "window", request_id)


def ask_for_time(table: Table, seat: int, decision: int | None = None) -> None:
    """Keep a window open until this seat has answered. Everyone sees who is thinking."""
    _require_current(table, decision)
    if not (table.window and table.is_asked(seat)):
        raise NotNow("You can ask for more time only while you can react.")
    if seat not in table.to_act:
        table.append(j.Extended(seat))


def _move(table: Table, seat: int, move: str, by: j.Mover, request_id: str | None) -> None:
    # A window's moves are not judged, so each counts as having used a secret.
    among_friends = len(table.people) > 1 and by != "window"
    context = MoveContext(table.now, table.names, among_friends)
    played, reading, disclosure = table.game.submit(seat, move, context)
    told = by == "clock" and seat != table.header.master
    outcome = table.game.outcome()
    table.append(j.Moved(seat, played, by, request_id, reading, told, outcome, disclosure))


def retract(table: Table, seat: int, decision: int | None = None) -> None:
    _require_current(table, decision)
    require_journal_space(table)
    if has_dots(table.occupants[seat].draft):
        table.append(j.Drafted(seat, ""))
    elif seat in table.answers:
        table.append(j.Answered(seat, ""))
    else:
        table.game.retract(seat)
        table.append(j.Retracted(seat))
    come_back(table, seat)


def resume(table: Table, seat: int) -> None:
    """Come back, and take back any move that the stand-in has sealed."""
    if table.occupants[seat].away and table.status == "playing":
        if table.view(seat).sealed_move:
            retract(table, seat)
        come_back(table, seat)


def undo(table: Table, seat: int, decision: int | None = None) -> None:
    """Go back to just before the seat's last move. If other people play, ask them first."""
    # A bot's reply does not make a request stale, since the others are told what it would undo.
    alone = len(table.people) == 1
    _require_current(table, decision if alone else None)
    if why := _why_no_undo(table, seat):
        raise NotNow(why)
    require_journal_space(table)
    if alone:
        _apply_undo(table, seat)
    else:
        table.append(j.UndoAsked(seat))
    come_back(table, seat)


def answer_undo(table: Table, seat: int, number: int, agrees: bool) -> None:
    """Agree to a request or decline it. The last person to agree carries it out."""
    require_playing(table)
    request = table.undo.request
    if request is None or request.number != number:
        raise Stale("That request to undo is no longer open.")
    if agrees and seat not in request.waiting:
        return
    table.append(j.UndoAnswered(seat, agrees))
    if agrees and not request.waiting:
        _apply_undo(table, request.seat)


def can_undo(table: Table, seat: int) -> bool:
    return table.status == "playing" and not _why_no_undo(table, seat)


def _why_no_undo(table: Table, seat: int) -> str | None:
    """The answer depends only on what this seat knows. Private talk has no part in it."""
    if table.header.master is not None:
        return "There is no undo here. Ask the game master to put it right."
    index = table.last_move_of(seat)
    if index < 0:
        return "You have no move to undo."
    if len(table.people) == 1:
        return None
    if table.undo.request:
        return "A request to undo is already waiting for an answer."
    if seat in table.undo.sealed:
        return "Your move is still sealed, so you can take it back without asking."
    if index < table.undo.earliest:
        return "Your last move can't be undone, since it or a later move used chance or a secret."
    if index in table.undo.declined:
        return "You have already asked to undo that move, and it was declined."
    return None


def _apply_undo(table: Table, seat: int) -> None:
    kept = table.last_move_of(seat)
    table.game.restore(table.moves[:kept], table.outcomes)
    table.append(j.Undone(seat, kept))


def prepare_hint(table: Table, seat: int, learner: BackgroundLearner) -> Callable[[], Hint]:
    """Returns a function that chooses a hint. It may run on any thread."""
    require_playing(table)
    if not table.settings.hints:
        raise NotAllowed("Hints are off at this table.")
    if not table.is_asked(seat):
        raise NotNow("It is not your move.")
    return table.game.prepare_hint(seat, learner)


def say(table: Table, seat: int, text: str, to: int | None = None) -> None:
    """Sends a message to the table, or to one other seat."""
    text = clean_text(text, "remark", limits.REMARK)
    if to is not None:
        if not table.decision:  # Until play starts, a seat could pass to someone else.
            raise NotNow("Private messages can be sent once play has started.")
        if require_seat(table, to) == seat or table.occupants[to].bot:
            raise NotAllowed("A private message is for another person. Bots do not read them.")
    if len(table.talk) >= limits.REMARKS:
        raise TooMany(f"A table keeps at most {limits.REMARKS:,} remarks.")
    table.append(j.Said(seat, text, to))


def rate(table: Table, seat: int, stars: int, comment: str) -> None:
    """A seat's last rating is the one that counts."""
    require_finished(table, "You can give a rating")
    if not 1 <= stars <= 5:
        raise KibitzError("A rating is from 1 to 5 stars.")
    require_journal_space(table)
    comment = clean_text(comment, "comment", limits.COMMENT, lines=True, blank=True)
    table.append(j.Rated(seat, stars, comment))


def require_finished(table: Table, what: str) -> None:
    if table.status != "finished":
        raise NotNow(f"{what} once the game is over.")


def _require_current(table: Table, decision: int | None) -> None:
    require_playing(table)
    if decision not in (None, table.decision):
        raise Stale("That came too late: the table has moved on.")
