"""Measure the server under load, beside boardgame.io. It prints Markdown.

Run `.venv/bin/python benchmarks/load.py`, which takes about ten minutes. Name sections to run only
those: peer, club, growth. It needs the `dev` extra, and `peer` needs npm. Give a postgresql:// URL
of an empty database to measure that too.
"""

import gc
import shutil
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil
import uvloop
from crowd import AtBoardgameIo, AtKibitz, Crowd, Sitting
from printing import table

from kibitz.engine.loader.registry import built_in_names
from kibitz.web.server import allow_many_sockets

HERE = Path(__file__).parent
EXAMPLES = {"pig": 2, "hearts": 4}
FILES = [*(HERE.parent / "examples" / f"{name}.py" for name in EXAMPLES), HERE / "marathon.py"]
POSTGRES = [argument for argument in sys.argv[1:] if "://" in argument]


class Server(NamedTuple):
    url: str
    process: psutil.Process
    sitting: type[Sitting]
    helpers: Callable[[], list[psutil.Process]] = list

    def cpu_seconds(self) -> float:
        return sum(sum(one.cpu_times()[:2]) for one in [self.process, *self.helpers()])


class Figures(NamedTuple):
    per_cpu_second: float
    per_second: float
    waits: Sequence[float]
    megabytes: float

    def wait(self, percentile: int) -> str:
        return f"{1000 * statistics.quantiles(self.waits, n=100)[percentile - 1]:.1f}"


@contextmanager
def started(command: Callable[[str], Sequence[object]], kind: type[Sitting]) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = free.getsockname()
    words = list(map(str, command(str(address[1]))))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None and not _answers(address):
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{address[1]}", psutil.Process(process.pid), kind)
        finally:
            process.terminate()


def _answers(address: tuple[str, int]) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@contextmanager
def kibitz(database: object) -> Iterator[Server]:
    serve = [sys.executable, "-m", "kibitz", "serve", *FILES, "--no-browser", "--database"]
    with started(lambda port: [*serve, database, "--port", port], AtKibitz) as server:
        yield server._replace(helpers=_postgres) if database in POSTGRES else server


def _postgres() -> list[psutil.Process]:
    """Its work counts too, so it must be the only one on this machine."""
    return [process for process in psutil.process_iter(["name"]) if process.name() == "postgres"]


@asynccontextmanager
async def crowd_at(
    server: Server, games: dict[str, int], tables: int, pace: float, head_start: int
) -> AsyncIterator[Crowd]:
    async with aiohttp.ClientSession(server.url, connector=aiohttp.TCPConnector(limit=0)) as http:
        kinds = list(games.items())
        crowd = Crowd(lambda n: server.sitting(http, *kinds[n % len(kinds)], n), tables, pace)
        await crowd.gather(head_start)
        yield crowd
        await crowd.disperse()


async def timed(server: Server, crowd: Crowd, seconds: float) -> Figures:
    used, began = server.cpu_seconds(), time.monotonic()
    await crowd.play(seconds)
    used, took, moves = server.cpu_seconds() - used, time.monotonic() - began, len(crowd.waits)
    return Figures(moves / used, moves / took, crowd.waits, server.process.memory_info().rss / 1e6)


def measured(
    server: Server, games: dict[str, int], tables: int = 50, pace: float = 0.25, seconds: float = 20
) -> Figures:
    async def run() -> Figures:
        async with crowd_at(server, games, tables, pace, head_start=40) as crowd:
            await crowd.play(5)  # for Node's compiler to warm up
            return await timed(server, crowd, seconds)

    return uvloop.run(run())


def peer(folder: Path) -> None:
    home = shutil.copytree(HERE / "boardgame_io", folder / "peer")
    subprocess.run([shutil.which("npm") or "npm", "install", "--silent"], cwd=home, check=True)
    node = ["node", home / "server.js"]
    servers = {
        "Kibitz on SQLite": kibitz(folder / "peer.db"),
        **({"Kibitz on PostgreSQL": kibitz(POSTGRES[0])} if POSTGRES else {}),
        "boardgame.io on files": started(lambda p: [*node, p, home / "store"], AtBoardgameIo),
        "boardgame.io in memory": started(lambda p: [*node, p], AtBoardgameIo),
    }

    def rows() -> Iterator[list[str]]:
        for name, starting in servers.items():
            with starting as server:
                runs = [measured(server, {game: seats}) for game, seats in EXAMPLES.items()]
            yield [name, *(f"{run.per_cpu_second:,.0f}" for run in runs), runs[-1].wait(99)]

    title = "Moves per CPU-second, at 50 tables with a move every 250 ms."
    table(title, [*EXAMPLES, "p99 at hearts, ms"], rows())


def club(folder: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for database in [folder / "club.db", *POSTGRES]:
            with kibitz(database) as server:
                run = measured(server, dict.fromkeys(built_in_names(), 4), 500, 2, 60)
            yield [
                "PostgreSQL" if database in POSTGRES else "SQLite",
                *(f"{figure:,.0f}" for figure in (run.per_second, run.per_cpu_second)),
                *(run.wait(50), run.wait(99), f"{run.megabytes:.0f}"),
            ]

    columns = ["moves/s", "moves per CPU-second", "median, ms", "p99, ms", "memory, MB"]
    table("500 tables of the five games, with four seats and a move every 2 s.", columns, rows())


def growth(folder: Path) -> None:
    async def one_game(server: Server) -> list[list[str]]:
        rows = []
        async with crowd_at(server, {"marathon": 2}, 1, 0, head_start=0) as crowd:
            made = 0
            for _ in range(4):
                run = await timed(server, crowd, 8)
                rows.append([f"{made:,} to {made + len(run.waits):,}", _cost(run)])
                made += len(run.waits)
        return rows

    def many_tables() -> Iterator[list[str]]:
        for stored in (10_000, 100_000):
            _multiply(folder / "many.db", stored)
            with kibitz(folder / "many.db") as server:
                yield [f"{stored:,}", _cost(measured(server, {"hearts": 4}))]

    with kibitz(folder / "long.db") as server:
        rows = uvloop.run(one_game(server))
    table("By moves made in one game, played flat out.", ["CPU ms a move"], iter(rows))
    with kibitz(folder / "many.db") as server:
        measured(server, {"hearts": 4}, seconds=1)
    table("By tables stored, with 50 in play.", ["CPU ms a move"], many_tables())


def _cost(run: Figures) -> str:
    return f"{1000 / run.per_cpu_second:.2f}"


def _multiply(database: Path, wanted: int) -> None:
    """Copy tables and their journals under new ids, until there are so many."""
    with closing(sqlite3.connect(database)) as sql, sql:
        while lacking := wanted - sql.execute("SELECT count(*) FROM kibitz_tables").fetchone()[0]:
            sql.executescript(f"""
                CREATE TEMP TABLE t AS SELECT * FROM kibitz_tables LIMIT {lacking};
                CREATE TEMP TABLE ids (old PRIMARY KEY, new);
                INSERT INTO ids SELECT id, hex(randomblob(8)) FROM t;
                CREATE TEMP TABLE e AS SELECT e.* FROM kibitz_entries e JOIN t ON id = table_id;
                UPDATE t SET id = (SELECT new FROM ids WHERE old = id);
                UPDATE e SET table_id = (SELECT new FROM ids WHERE old = table_id);
                INSERT INTO kibitz_tables SELECT * FROM t;
                INSERT INTO kibitz_entries SELECT * FROM e ORDER BY table_id;
                DROP TABLE t; DROP TABLE e; DROP TABLE ids;
            """)


if __name__ == "__main__":
    allow_many_sockets()
    gc.set_threshold(100_000, 100, 100)  # a pause here would be counted against the server
    sections = {section.__name__: section for section in (peer, club, growth)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in [name for name in sys.argv[1:] if name not in POSTGRES] or sections:
            sections[name](Path(scratch))
