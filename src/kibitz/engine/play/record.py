"""Records: checking one, replaying it, and keeping it in a file."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from kibitz.engine import limits
from kibitz.engine.components.chance import GENERATORS
from kibitz.engine.errors import (
    RecordError,
    ReplayMismatch,
    RulesError,
    RulesUnavailable,
    RulesVersionMismatch,
)
from kibitz.engine.loader.registry import LoadedGame, built_in, built_in_names, find_game
from kibitz.engine.loader.settings import with_settings
from kibitz.engine.play.config import BY_HAND, ENGINE, FORMAT, MatchConfig
from kibitz.engine.play.match import Match
from kibitz.engine.play.stored_match import StoredMatch
from kibitz.util.errors import KibitzError
from kibitz.util.files import display_path, read_limited, write_whole
from kibitz.util.text import quoted, sentence

_T = TypeVar("_T")
_List = Annotated[list[_T], Field(fail_fast=True)]  # Stop at the first of many faults.


class _Model(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)


class RecordedMove(_Model):
    seat: int
    move: str
    by: str | None = None  # "clock" or "stand-in", if a table made it for an absent person


class RecordedEvent(_Model):
    after: int
    to: int | None
    text: str


class RecordedResult(_Model):
    scores: _List[int]
    winners: _List[int]
    reason: str


class RecordedSeat(_Model):
    name: Annotated[str, Field(min_length=1, max_length=limits.NAME)]
    bot: str | None = None


class Record(_Model):
    """A record's shape. Keys that it does not list are ignored."""

    format: Annotated[int, Field(ge=1)]
    engine: int = 1
    game: str
    rules: str
    players: Annotated[int, Field(ge=1, le=limits.PLAYERS)]
    options: dict[str, JsonValue]
    generator: str
    seed: str
    position: dict[str, JsonValue] | None = None
    rolls: _List[int | str] = []
    moves: _List[RecordedMove]
    log: _List[RecordedEvent]
    result: RecordedResult | None
    seats: _List[RecordedSeat] | None = None  # who sat where, if a front end saved it
    fault: str | None = None  # what `kibitz check` found at its last move


def checked_record(data: object) -> Record:
    if not isinstance(data, Mapping):
        raise RecordError(f"This is not a Kibitz record, which is a dict: {quoted(data)}.")
    if "format" not in data:
        raise RecordError("This is not a Kibitz record: it has no format number.")
    if isinstance(data["format"], int) and data["format"] > FORMAT:
        raise RecordError(
            f"This record has format {quoted(data['format'])}, from a newer Kibitz. "
            f"This one reads format {FORMAT}; upgrade to open it."
        )
    if isinstance(data.get("moves"), list) and len(data["moves"]) > limits.MOVES:
        raise _damaged(f"a match has at most {limits.MOVES:,} moves")
    try:
        record = Record.model_validate(dict(data))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"][:4]))
        raise _damaged(f"{quoted(where)}: {fault['msg'].lower()}") from None
    if not re.fullmatch("-?[0-9]{1,80}", record.seed):
        raise _damaged(f"a seed is a whole number of at most {limits.SEED_BITS} bits")
    if record.seats is not None and len(record.seats) != record.players:
        raise _damaged(f"it names {len(record.seats)} seats for {record.players} players")
    seats, result = range(record.players), record.result
    if result and (len(result.scores) != len(seats) or not set(result.winners) <= set(seats)):
        raise _damaged(f"its result is not one for {record.players} players")
    return record


def config_of(record: Record, game: str | os.PathLike[str] | None = None) -> MatchConfig:
    loaded = _game_of(record, game)
    if record.generator not in GENERATORS:
        raise _damaged(f"there is no generator {quoted(record.generator)}")
    try:
        loaded, options = with_settings(loaded, record.options)
        return MatchConfig.checked(
            loaded,
            record.players,
            int(record.seed),
            options,
            record.generator,
            record.position,
            record.rolls,
        )
    except KibitzError as error:
        raise _damaged(str(error)) from None


def replay_record(record: Record, game: str | os.PathLike[str] | None = None) -> Match:
    if (
        record.engine >= ENGINE or record.game in built_in_names()
    ):  # The built-in games never change how they play.
        return replay_from(config_of(record, game), record)
    earlier = "This record is from an earlier Kibitz"
    try:
        config = config_of(record, game)
    except RulesError as error:
        raise ReplayMismatch(f"{earlier}, and its game does not load now. {error}") from None
    with suppress(KibitzError):
        match = replay_from(config, record)
        if _has_story(match, record) or not (
            record.log or record.result
        ):  # An archive may omit the story.
            return match
    raise ReplayMismatch(
        f"{earlier}, in which {config.loaded.name} played otherwise, so it can't be replayed."
    )


def resume_record(record: Record, game: str | os.PathLike[str] | None) -> Match:
    """Replay a record to play on. An edited game file will do if it tells the same story."""
    try:
        return replay_record(record, game)
    except RulesVersionMismatch:
        with suppress(KibitzError):
            same = record.model_copy(update={"rules": find_game(game).version})
            if _has_story(match := replay_from(config_of(same, game), same), record):
                return match
        raise


def _has_story(match: Match, record: Record) -> bool:
    return bool(match.record()["log"] == [vars(event) for event in record.log])


def open_record(data: Mapping[str, Any], game: str | os.PathLike[str] | None) -> Match:
    """Replay a record. A finished game that now plays differently is returned as it was stored."""
    record = checked_record(data)
    try:
        return replay_record(record, game)
    except ReplayMismatch as error:
        if not record.result:
            raise
        return StoredMatch(data, str(error))


def replay_from(config: MatchConfig, record: Record) -> Match:
    match = Match(config)
    for number, made in enumerate(record.moves, start=1):
        try:
            match.play(made.seat, made.move)
        except RulesError:
            raise
        except KibitzError as error:
            raise _damaged(f"move {number} does not replay. {error}") from None
    ours, theirs = match.result, record.result
    if (ours and (list(ours.scores), list(ours.winners))) != (
        theirs and (theirs.scores, theirs.winners)
    ):
        raise _damaged("its moves do not lead to its result")
    return match


def load_record(path: Path) -> Record:
    content = read_limited(path, limits.RECORD_BYTES, "record")
    try:
        data = json.loads(content)  # given bytes, it reads UTF-8 or UTF-16, with or without a BOM
    except json.JSONDecodeError as error:
        cause = f"it is not JSON at line {error.lineno}, column {error.colno}"
        raise RecordError(f"{display_path(path)} is damaged, or not a record: {cause}.") from None
    except (ValueError, RecursionError):
        raise RecordError(
            f"{display_path(path)} is damaged, or not a record: it is not JSON text."
        ) from None
    return checked_record(data)


def save_record(path: Path, record: Mapping[str, Any], *, private: bool = False) -> None:
    write_whole(path, record_text(record), private=private)


def record_text(record: Mapping[str, Any]) -> str:
    """JSON with a line for each move and each event, so that people can read it."""

    def text(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"    {text(item)}" for item in value) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {text(v)}' for key, v in record.items()) + "\n}\n"


def _game_of(record: Record, game: str | os.PathLike[str] | None) -> LoadedGame:
    """Find a record's game. Only the caller can name a file, so a record never runs one."""
    if record.rules == BY_HAND:
        raise RulesUnavailable("A person was this game's master, so it has no rules to replay.")
    if game is not None:
        loaded = find_game(game)
    elif record.game in built_in_names():
        loaded = built_in(record.game)
    elif record.game.lower().endswith(".py"):
        raise RulesUnavailable(
            f"This is a record of {quoted(record.game)}, which is not built in. "
            "To replay it, give the game's file as well."
        )
    else:
        raise RecordError(f"This is a record of {quoted(record.game)}, which Kibitz does not have.")
    if loaded.name != record.game and loaded.name in built_in_names():
        raise RecordError(f"This is a record of {quoted(record.game)}, not of {loaded.name}.")
    if loaded.version != record.rules:
        raise RulesVersionMismatch(
            f"This record was made under different rules from those now in {loaded.name}, "
            "so its moves can't be replayed."
        )
    return loaded


def _damaged(cause: str) -> RecordError:
    return RecordError(f"The record is damaged: {sentence(cause)}")
