"""`kibitz play`."""

from pathlib import Path
from typing import Annotated

import typer

from kibitz.bots.registry import built_in_bot
from kibitz.cli import arguments as args
from kibitz.compiler.notice import announcing
from kibitz.engine.loader.registry import built_in_names
from kibitz.engine.play.match import Match, new_match
from kibitz.terminal.play import PlaySession
from kibitz.terminal.saving import SaveFile
from kibitz.terminal.seating import DEFAULT_BOT, Participant, seat_players
from kibitz.terminal.style import compiling, new_console
from kibitz.util.errors import KibitzError
from kibitz.util.text import listed

_BOTS_HELP = (
    "Your opponents: random, easy, medium (the default), strong or search:N. Or one per seat, "
    "with human or human:NAME for people, as in strong,human:Ann,human:Bo."
)


def play(
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=args.GAME_HELP)] = None,
    players: args.Players = None,
    seed: args.Seed = None,
    set_: args.Settings = None,
    bots: Annotated[str | None, typer.Option(metavar="A,B,...", help=_BOTS_HELP)] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save to this new file as you play.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
) -> None:
    """Play in the terminal, against bots or friends."""
    entries = args.split_names(DEFAULT_BOT if bots is None else bots)
    participants = None
    if resume:
        if players is not None or seed is not None or set_:
            raise KibitzError("A saved game keeps its players, seed and options; leave them out.")
        match, participants = _resume(resume, game)
    elif game is None:
        raise KibitzError(f"Name a game: {listed(built_in_names(), 'or')}.")
    else:
        match = new_match(
            game, args.player_count(game, players, entries), seed, args.parse_settings(set_)
        )
    if bots is not None or not participants:
        participants = seat_players(entries, match.players)
    searching = [
        built_in_bot(participant.bot).simulations for participant in participants if participant.bot
    ]
    file = SaveFile(match, participants)
    file.path = resume
    if save:
        file.save_as(save)

    with announcing(compiling):
        if any(searching) and match.to_act:
            from kibitz.bots.search.choose import prepare  # Numba is slow to import.
            from kibitz.compiler.machine import why_not_compiled
            from kibitz.terminal.progress import notify

            prepare(match.config.spec)
            if why := why_not_compiled(match.config.spec):
                notify(f"Warning: this game can't be compiled, so its bots are weak. {why}")
        PlaySession(new_console(), match, participants, file).run(repeatable=seed is not None)


def _resume(path: Path, game: str | None) -> tuple[Match, list[Participant]]:
    from kibitz.engine.play.record import load_record, resume_record  # Pydantic is slow to import.

    record = load_record(path)
    return resume_record(record, game), [
        Participant(seat.name, seat.bot) for seat in record.seats or ()
    ]
