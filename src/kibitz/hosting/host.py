"""The entry point for front ends. A `Host` serves every table of one database."""

import asyncio
import functools
import os
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

from kibitz.bots.registry import RANDOM
from kibitz.engine.errors import RulesError
from kibitz.engine.loader.registry import LoadedGame
from kibitz.hosting import desk, limits
from kibitz.hosting.bot_pool import BotPool
from kibitz.hosting.errors import NoSuchTable, NotNow, TooMany, Unavailable, WrongToken
from kibitz.hosting.game.hints import Hint
from kibitz.hosting.game.hosted_match import HostedMatch
from kibitz.hosting.game.review import Review, ReviewFrame
from kibitz.hosting.game_store import ChosenOptions, GameStore
from kibitz.hosting.room import TAKEOVER_SECONDS, Room, in_background
from kibitz.hosting.storage.database import open_database
from kibitz.hosting.storage.table_store import TableStore
from kibitz.hosting.storage.uptimes import HEARTBEAT_SECONDS
from kibitz.hosting.table import actions, seating
from kibitz.hosting.table.journal import Rematched, Settings
from kibitz.hosting.table.learning import keep_learning
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.rate_limit import RateLimit
from kibitz.hosting.util.tokens import TABLE_ID, hash_token, new_token
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted

_P = ParamSpec("_P")
_T = TypeVar("_T")
_IDLE_SECONDS = 300  # An unwatched table leaves memory after this long.
_RELOAD_SECONDS = 3  # A new table waits this long for an edit, and then takes the last version.
_MAX_IDLE_ROOMS = 1_000
_DUE_POLL_SECONDS = 1  # The database is searched this often for moves that are due.


class Host:
    def __init__(self, database: str | None, games: Iterable[str | os.PathLike[str]] = ()) -> None:
        """`games` are designers' files, to offer beside the built-in games."""
        self.game_store = GameStore(games)
        self.store = TableStore(open_database(database))
        self._bot_pool = BotPool(self._on_learning_change)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._rooms: dict[str, Room] = {}
        self._table_count = 0
        self._write_check: asyncio.Task[None] | None = None
        self._clock_states: dict[str, object] = {}  # Watchers were last told of these clock states.
        self._talk_limit = RateLimit(limits.REMARKS_A_MINUTE, 60, "remarks a minute")
        self._hint_limit = RateLimit(limits.HINTS_A_MINUTE, 60, "hints a minute")

    @asynccontextmanager
    async def running(self, *, web: bool = False) -> AsyncIterator[None]:
        """Resume every table's bots and clocks, and keep them going.

        With `web`, players can reach every table here. Otherwise the front end says which they
        can, with `set_reachable`.
        """
        backend, self._loop = self.store.backend, asyncio.get_running_loop()
        self._table_count = await self.store.count()
        with suppress(Unavailable):
            await self.store.uptimes.heartbeat()
        for game in [desk.NAME, *(loaded.name for loaded in self.game_store)] if web else ():
            self.store.uptimes.serve(game)
        tasks = [
            asyncio.create_task(_every(HEARTBEAT_SECONDS, self._heartbeat)),
            asyncio.create_task(_every(backend.poll_seconds, self._poll_lengths)),
            asyncio.create_task(_every(_DUE_POLL_SECONDS, self._wake_overdue)),
            asyncio.create_task(_every(_IDLE_SECONDS / 20, self._evict_idle_rooms)),
        ]
        try:
            with backend.listening(self._on_stored_length):
                yield
        finally:
            for task in tasks:
                task.cancel()
            for room in list(self._rooms.values()):
                await room.close()
            self._bot_pool.close()
            self.game_store.close()
            backend.close()

    async def open_table(
        self,
        game: str,
        players: int | None = None,
        options: ChosenOptions = None,
        bots: Sequence[str | None] = (),
        settings: Settings | None = None,
        creator: tuple[str, str] | None = None,
    ) -> str:
        """`bots` has a name for each seat that a bot takes, and None for the others.

        `creator` is the name and token of someone who sits down at once. If that name is refused,
        no table is stored.
        """
        count = len(bots) if players is None and bots else players
        build = functools.partial(self.new_table, game, count, options, settings or Settings())
        table = await self.run_rules(game, build)
        if bots and (len(bots) != table.header.players or all(bots)):
            raise KibitzError(
                f"Give bots {counted(table.header.players, 'item')}, with null for each person, "
                "and leave a seat for at least one."
            )
        for seat, bot in enumerate(bots):
            if bot:
                seating.seat_bot(table, seat, bot)
        if creator:
            seating.join(table, creator[0], hash_token(creator[1]))
        await self.create(table)
        return table.header.id

    async def run_rules(self, game: str, work: Callable[[], _T]) -> _T:
        """Do something that runs a game's rules, without holding up the other tables."""
        name = "" if self.game_store.is_desk(game) else self.game_store.find(game).name
        deadline = time.monotonic() + _RELOAD_SECONDS
        while name in self.game_store.loading and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
        return await self._bot_pool.run_rules(name, work)

    def new_table(
        self, game: str, players: int | None, options: ChosenOptions, settings: Settings
    ) -> Table:
        """Returns a table that is not stored yet, so that it can be seated first."""
        if self._table_count >= limits.TABLES:
            raise TooMany(f"This server is full: it keeps at most {limits.TABLES:,} tables.")
        _check_settings(settings)
        header, hosted_game = self.game_store.new_game(game, players, options, settings)
        return Table(header, [], lambda _: hosted_game, time.time())

    async def create(self, table: Table) -> None:
        loaded = loaded_game_of(table)
        await self.store.create(table, loaded.bundle if loaded else None)
        self._table_count += 1
        bots = {occupant.bot for occupant in table.occupants.values()}
        if loaded and bots - {None, RANDOM}:
            self._bot_pool.warm_up(loaded.name, loaded.spec)
        keep_learning(table, self._bot_pool.learner)

    async def join(self, table_id: str, name: str) -> tuple[int, str]:
        """Returns the seat, and the token that proves it."""
        token = new_token()
        seat = await self.with_table(table_id, lambda t: seating.join(t, name, hash_token(token)))
        return seat, token

    async def with_table(self, table_id: str, act: Callable[[Table], _T]) -> _T:
        return await self._if_it_exists(table_id, self.room(table_id).with_table(act))

    async def play(
        self, table_id: str, token: str, move: str, request_id: str, decision: int | None
    ) -> bool:
        """Does the same as `act` with `actions.play`, but with one trip to the database."""
        key = hash_token(token)

        def play(table: Table) -> bool:
            return actions.play(table, table.seat_of(key), move, request_id, decision)

        return await self._if_it_exists(table_id, self.room(table_id).with_table_optimistic(play))

    async def _if_it_exists(self, table_id: str, work: Awaitable[_T]) -> _T:
        try:
            return await work
        except NoSuchTable:
            self._rooms.pop(table_id, None)
            raise

    async def act(
        self,
        table_id: str,
        token: str,
        action: Callable[Concatenate[Table, int, _P], _T],
        *args: _P.args,
        **kwargs: _P.kwargs,
    ) -> _T:
        """Calls a function from `actions` or `seating`, as the seat that has this token."""
        key = hash_token(token)
        return await self.with_table(table_id, lambda t: action(t, t.seat_of(key), *args, **kwargs))

    def say(self, table: Table, seat: int, text: str, to: int | None = None) -> None:
        """This is `actions.say` with a rate limit."""
        self._talk_limit.spend((table.header.id, seat))
        actions.say(table, seat, text, to)

    async def hint(self, table_id: str, seat_at: Callable[[Table], int]) -> tuple[Hint, int]:
        """Returns a hint, and the decision that it answers."""

        def ask(table: Table) -> tuple[str, Callable[[], Hint], int]:
            seat = seat_at(table)
            self._hint_limit.spend((table_id, seat))
            choose = actions.prepare_hint(table, seat, self._bot_pool.learner)
            return table.header.game, choose, table.decision

        game, choose, decision = await self.with_table(table_id, ask)
        try:
            return await self._bot_pool.run_bot(game, choose), decision
        except RulesError:
            raise NotNow("There are no hints, since bots can't search this game.") from None

    async def rematch(self, table_id: str, token: str) -> tuple[str, int | None]:
        """Offers or accepts a rematch. Returns its id, and the token's seat there if it has one."""

        def build(last: Table, seat: int) -> Table | str:
            actions.require_finished(last, "There can be a rematch")
            if last.rematch:
                return last.rematch
            header, options = last.header, _chosen_options(last)
            table = self.new_table(header.game, header.players, options, header.settings)
            seating.seat_for_rematch(table, last, seat)
            return table

        def link(last: Table, seat: int, new_id: str) -> str:
            if not last.rematch:  # If two offers come at once, the first stands.
                last.append(Rematched(seat, new_id))
            return last.rematch or new_id

        rematch = await self.act(table_id, token, build)
        if isinstance(rematch, Table):
            await self.create(rematch)
            rematch = await self.act(table_id, token, link, rematch.header.id)
        try:
            return rematch, await self.act(rematch, token, seating.accept)
        except WrongToken:
            return rematch, None

    async def review(self, table_id: str, step: int) -> ReviewFrame:
        def begin(table: Table) -> tuple[str, Review]:
            actions.require_finished(table, "There is a replay")
            if not isinstance(table.game, HostedMatch):
                raise NotNow("There are no rules here to replay this game by. It has its record.")
            room = self.room(table_id)
            room.review = room.review or Review(table.game.match, table.outcomes)
            return table.header.game, room.review

        game, review = await self.with_table(table_id, begin)
        return await self._bot_pool.run_bot(game, functools.partial(review.frame, step))

    async def require_writable(self) -> None:
        """Raises Unavailable if a move could not be stored. Concurrent callers share one write."""
        if self._write_check is None or self._write_check.done():
            self._write_check = in_background(self.store.check_writable())
        await asyncio.shield(self._write_check)

    async def summaries(self, ids: Sequence[str]) -> list[dict[str, Any]]:
        if len(ids) > limits.SUMMARIES:
            raise KibitzError(f"Ask for at most {limits.SUMMARIES} tables at once.")
        found = await self.store.summaries(list(filter(TABLE_ID.fullmatch, ids)))
        return [row | {"title": self.game_store.title(row["game"])} for row in found]

    def room(self, table_id: str) -> Room:
        if not TABLE_ID.fullmatch(table_id):
            raise NoSuchTable("There is no such table. Check the link.")
        if table_id not in self._rooms:
            self._rooms[table_id] = Room(table_id, self.store, self.game_store, self._bot_pool)
        return self._rooms[table_id]

    def set_reachable(self, table_id: str, reachable: bool) -> None:
        """Run a table's clock only while this process says that its players can be asked."""
        uptimes = self.store.uptimes
        if (uptimes.serve if reachable else uptimes.suspend)(table_id):
            self.room(table_id).clock_changed([table_id])

    async def _heartbeat(self) -> None:
        before = self.store.uptimes.states()
        await self.store.uptimes.heartbeat()
        announced, self._clock_states = self._clock_states, self.store.uptimes.states()
        states = self._clock_states.items()
        if changed := {n for n, now in states if not now == before.get(n) == announced.get(n)}:
            for room in self._rooms.values():
                room.clock_changed(changed)

    def _on_learning_change(self) -> None:
        """The learner calls this from a thread of its own."""

        def tell_rooms() -> None:
            for room in self._rooms.values():
                room.learning_changed()

        if self._loop:
            self._loop.call_soon_threadsafe(tell_rooms)

    def _on_stored_length(self, table_id: str, length: int) -> None:
        room = self._rooms.get(table_id)
        if room and room.is_active:  # Any other room asks the database when it is next used.
            room.on_stored_length(length)

    async def _poll_lengths(self) -> None:
        if ids := [table_id for table_id, room in self._rooms.items() if room.is_active]:
            lengths = await self.store.backend.lengths(ids)
            for table_id in ids:
                self._on_stored_length(table_id, lengths.get(table_id, -1))

    async def _wake_overdue(self) -> None:
        """Wakes due tables for which no room is waiting, as after a restart or a long delay."""
        now, since = time.time(), self.store.backend.up_since
        for due in await self.store.due(now):
            if self.store.uptimes.downtime(due.id, due.game, now).ongoing:
                continue
            neglected = max(due.due_at, due.updated_at) < now - TAKEOVER_SECONDS
            if neglected or due.updated_at < since or due.id in self._rooms:
                room = self.room(due.id)
                room.on_stored_length(due.length)
                room.wake()
                # An outage has moved its deadline, and it need not be looked at until then.
                if (table := room.table_at_length(due.length)) and not table.halt_reason:
                    scheduled = table.scheduled_move()
                    if scheduled is None or scheduled.due > now + _IDLE_SECONDS:
                        await self.store.postpone(due, scheduled.due if scheduled else None)

    async def _evict_idle_rooms(self) -> None:
        idle = [(room.used_at, table_id) for table_id, room in self._rooms.items() if room.idle]
        for rank, (used_at, table_id) in enumerate(sorted(idle, reverse=True)):
            lifetime = _IDLE_SECONDS / 10 if self._rooms[table_id].finished else _IDLE_SECONDS
            if rank >= _MAX_IDLE_ROOMS or time.time() - used_at > lifetime:
                del self._rooms[table_id]
        if self._table_count >= limits.TABLES:  # Some tables may have been removed.
            self._table_count = await self.store.count()


async def _every(seconds: float, task: Callable[[], Awaitable[None]]) -> None:
    while True:
        with suppress(Unavailable):
            await task()
        await asyncio.sleep(seconds)


def loaded_game_of(table: Table) -> LoadedGame | None:
    """Returns the rules that a table is played by, which may be older than those on offer."""
    return table.game.config.loaded if isinstance(table.game, HostedMatch) else None


def _chosen_options(table: Table) -> dict[str, Any]:
    """Returns the options that were not left at their defaults, since an edit may change those."""
    options, loaded = table.header.config["options"], loaded_game_of(table)
    return loaded.spec.non_default_options(options) if loaded else dict(options)


def _check_settings(settings: Settings) -> None:
    if settings.clock is not None and not 1 <= settings.clock <= limits.CLOCK:
        raise KibitzError(f"A clock gives from 1 to {limits.CLOCK:,} seconds a move.")
    if settings.reaction_time is not None and not 1 <= settings.reaction_time <= limits.CLOCK:
        raise KibitzError(f"The time to react is from 1 to {limits.CLOCK:,} seconds.")
    if not 0 <= settings.pace <= limits.PACE:
        raise KibitzError(f"The pace is from 0 to {limits.PACE} seconds.")
