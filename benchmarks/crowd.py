"""A crowd of players at many tables, with one socket a seat, on Kibitz or on boardgame.io."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import aiohttp
import orjson


class Sitting(ABC):
    """The players at one table."""

    def __init__(self, http: aiohttp.ClientSession, game: str, players: int, seed: int) -> None:
        self.http, self.game, self.players = http, game, players
        self.picker = random.Random(seed)
        self.made = 0
        self.sockets: list[aiohttp.ClientWebSocketResponse] = []
        self.views: list[Any] = [None] * players
        self._heard = asyncio.Event()
        self._readers: list[asyncio.Task[None]] = []

    @abstractmethod
    async def sit_down(self) -> None: ...

    @abstractmethod
    async def receive(self, seat: int, text: str) -> None: ...

    @abstractmethod
    async def send_move(self) -> None: ...

    @abstractmethod
    def moves_in(self, view: Any) -> int: ...

    @property
    @abstractmethod
    def over(self) -> bool: ...

    async def begin(self) -> None:
        await self.sit_down()
        await self._until_all_have_heard()

    async def move(self) -> None:
        """Returns once every seat has been sent the result."""
        await self.send_move()
        self.made += 1
        await self._until_all_have_heard()

    async def leave(self) -> None:
        for reader in self._readers:
            reader.cancel()
        for socket in self.sockets:
            await socket.close()

    async def post(self, path: str, body: object, **headers: str) -> Any:
        async with self.http.post(path, json=body, headers=headers, raise_for_status=True) as reply:
            return await reply.json()

    async def connect(self, path: str) -> aiohttp.ClientWebSocketResponse:
        seat, socket = len(self.sockets), await self.http.ws_connect(path)

        async def read() -> None:
            async for message in socket:
                await self.receive(seat, message.data)
                self._heard.set()

        self.sockets.append(socket)
        self._readers.append(asyncio.create_task(read()))
        return socket

    def choose(self, legal: Sequence[str]) -> str:
        bold = "roll" in legal and self.picker.random() < 0.6  # or Pig would hardly ever end
        return "roll" if bold else self.picker.choice(legal)

    async def _until_all_have_heard(self) -> None:
        async with asyncio.timeout(20):
            while not all(view and self.moves_in(view) == self.made for view in self.views):
                self._heard.clear()
                await self._heard.wait()


class AtKibitz(Sitting):
    async def sit_down(self) -> None:
        made = await self.post("/api/tables", {"game": self.game, "players": self.players})
        self._path, self._tokens = f"/api/tables/{made['id']}", []
        for seat in range(self.players):
            taken = await self.post(f"{self._path}/seats", {"name": f"Name {seat}"})
            self._tokens.append(taken["token"])
        for token in self._tokens:
            await (await self.connect(f"{self._path}/live")).send_json({"token": token})

    async def receive(self, seat: int, text: str) -> None:
        self.views[seat] = orjson.loads(text) or self.views[seat]

    async def send_move(self) -> None:
        seat = self.views[0]["to_act"][0]
        view, token = self.views[seat], f"Bearer {self._tokens[seat]}"
        move = self.choose(view["legal_moves"])
        body = {"move": move, "request_id": self.made, "decision": view["decision"]}
        await self.post(f"{self._path}/moves", body, Authorization=token)

    def moves_in(self, view: Any) -> int:
        return int(view["moves_made"])

    @property
    def over(self) -> bool:
        return bool(self.views[0]["result"])


class AtBoardgameIo(Sitting):
    """It speaks Socket.IO by hand, so that one program drives both servers."""

    async def sit_down(self) -> None:
        made = await self.post(f"/games/{self.game}/create", {"numPlayers": self.players})
        self._id, self._keys = made["matchID"], []
        for seat in range(self.players):
            body = {"playerID": str(seat), "playerName": f"Name {seat}"}
            taken = await self.post(f"/games/{self.game}/{self._id}/join", body)
            self._keys.append(taken["playerCredentials"])
        for _ in range(self.players):
            await self.connect("/socket.io/?EIO=4&transport=websocket")

    async def receive(self, seat: int, text: str) -> None:
        if text.startswith("0"):  # opened
            await self.sockets[seat].send_str(f"40/{self.game},")
        elif text.startswith("2"):  # a ping
            await self.sockets[seat].send_str("3")
        elif text.startswith("40"):  # joined
            await self._emit(seat, "sync", self._id, str(seat), self._keys[seat], self.players)
        elif text.startswith("42"):
            match orjson.loads(text.partition(",")[2]):
                case ["sync", _, {"state": state}] | ["update", _, state, _]:
                    self.views[seat] = state

    async def send_move(self) -> None:
        seat = int(self.views[0]["ctx"]["currentPlayer"])
        state = self.views[seat]["G"]
        if self.game == "pig":
            enough = state["banked"][seat] + state["atStake"] >= 100
            move, args = self.choose(["stop"] if enough else ["roll", "stop"]), []
        else:
            move, args = "play", [self.choose(state["legal"])]
        made = {"type": move, "args": args, "playerID": str(seat), "credentials": self._keys[seat]}
        action = {"type": "MAKE_MOVE", "payload": made}
        await self._emit(seat, "update", action, self.made, self._id, str(seat))

    def moves_in(self, view: Any) -> int:
        return int(view["_stateID"])

    @property
    def over(self) -> bool:
        return "gameover" in self.views[0]["ctx"]

    async def _emit(self, seat: int, *message: object) -> None:
        await self.sockets[seat].send_str(f"42/{self.game},{orjson.dumps(message).decode()}")


class Crowd:
    """A game that ends is followed by another, so setting up tables is part of the load."""

    def __init__(self, sitting: Callable[[int], Sitting], tables: int, pace: float) -> None:
        self.waits: list[float] = []  # from sending each move to the last seat's update
        self._sitting, self._tables, self._pace = sitting, tables, pace
        self._sittings: list[Sitting] = []

    async def gather(self, head_start: int) -> None:
        """Each table makes up to so many moves, so that the games do not all end together."""
        for number in range(self._tables):
            sitting = self._sitting(number)
            self._sittings.append(sitting)
            await sitting.begin()
            for _ in range(sitting.picker.randint(0, head_start)):
                if not sitting.over:
                    await sitting.move()

    async def play(self, seconds: float) -> None:
        self.waits.clear()
        began, picker = time.monotonic(), random.Random(0)

        async def keep_playing(number: int, due: float) -> None:
            while due < began + seconds:
                sitting = self._sittings[number]
                if sitting.over:
                    await sitting.leave()
                    sitting = self._sittings[number] = self._sitting(picker.getrandbits(32))
                    await sitting.begin()
                await asyncio.sleep(due - time.monotonic())
                sent = time.monotonic()
                await sitting.move()
                self.waits.append(time.monotonic() - sent)
                due = max(due, sent - self._pace / 2) + self._pace

        starts = [began + picker.random() * self._pace for _ in range(self._tables)]
        await asyncio.gather(*(keep_playing(number, due) for number, due in enumerate(starts)))

    async def disperse(self) -> None:
        for sitting in self._sittings:
            await sitting.leave()
