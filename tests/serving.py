"""A real `kibitz serve` in its own process, and an HTTP client for its tables."""

import itertools
import json
import random
import re
import subprocess
import sys
import time

import httpx
from websockets.sync.client import connect

_MAIN = "from kibitz.cli import main; main()"
_request_ids = itertools.count()


def eventually(probe, seconds=90):
    """Calls `probe` until it returns a true value, and returns that.

    The time limit is generous, because its only purpose is to end a test that has failed.
    """
    deadline = time.monotonic() + seconds
    while not (answer := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return answer


class Server:
    def __init__(self, folder, *arguments, on=None, first=None):
        """`on` is a database's URL, and `first` is Python to run before the command."""
        self.database, self._log = folder / "tables.db", folder / "server.log"
        self._arguments, self.port = list(map(str, arguments)), 0
        self._url = on or f"sqlite:///{self.database}"
        self._python = ["-c", f"{first}; {_MAIN}"] if first else ["-m", "kibitz"]
        self._log.touch()
        self.http = httpx.Client(timeout=90, trust_env=False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.http.close()

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        """Starts the server and waits until it answers. After a kill, it uses the same port."""
        command = [sys.executable, *self._python, "serve", "--no-browser", *self._arguments]
        command += ["--port", str(self.port), "--database", self._url]
        before = len(self.log)
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log)

        def announced():
            assert self.process.poll() is None, self.log
            return re.search(r"Kibitz is at (\S+:(\d+))\n", self.log[before:])

        self.url, self.port = eventually(announced).groups()
        self.http.base_url = self.url
        self.http.get("/healthz").raise_for_status()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def table(self, game, players, people=None, **body):
        """Opens a table and seats `people` at it. By default they fill every seat without a bot."""
        made = self.http.post("/api/tables", json={"game": game, "players": players} | body)
        table = Table(self, made.raise_for_status().json()["id"])
        free = players - sum(map(bool, body.get("bots", ())))
        for name in ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"][: free if people is None else people]:
            table.join(name)
        return table


class Table:
    """A client for one table, which holds the token of every seat that it has joined."""

    def __init__(self, server, table_id):
        self.server, self.id, self.tokens = server, table_id, {}

    def through(self, server):
        """A client that reaches the same table through another server."""
        table = Table(server, self.id)
        table.tokens = self.tokens
        return table

    def ask(self, method, path, seat=None, root="api", **more):
        headers = {} if seat is None else {"Authorization": f"Bearer {self.tokens[seat]}"}
        url = f"/{root}/tables/{self.id}{path}"
        return self.server.http.request(method, url, headers=headers, **more)

    def client(self, method, path, seat=None, **body):
        return self.ask(method, path, seat, root="client", json=body or None)

    def join(self, name):
        answer = self.ask("POST", "/seats", json={"name": name}).raise_for_status().json()
        self.tokens[answer["seat"]] = answer["token"]
        return answer["seat"]

    def view(self, seat=None, **params):
        return self.ask("GET", "", seat, params=params).raise_for_status().json()

    def move(self, seat, move, **more):
        body = {"move": move, "request_id": f"r{next(_request_ids)}"} | more
        return self.ask("POST", "/moves", seat, json=body)

    def play_on(self, moves=100_000, picker=None):
        """Makes random moves for the people until the game ends or `moves` have been made.

        It waits for the bots' turns, and returns a spectator's last view.
        """
        picker = picker or random.Random(1)

        def ready():
            view = self.view()
            waiting = [seat for seat in view["to_act"] if seat in self.tokens]
            return (view, waiting) if waiting or view["status"] != "playing" else None

        for _ in range(moves):
            view, waiting = eventually(ready)
            if not waiting:
                return view
            seat = picker.choice(waiting)
            self.move(seat, picker.choice(self.view(seat)["legal_moves"])).raise_for_status()
        return eventually(ready)[0]

    def record(self):
        return self.ask("GET", "/record").raise_for_status().json()

    def socket(self, **more):
        url = f"{self.server.url.replace('http', 'ws')}/api/tables/{self.id}/live"
        return connect(url, proxy=None, max_queue=None, **more)

    def hello(self, seat=None):
        """The first message on a socket, which says whose view to send."""
        return json.dumps({"token": self.tokens.get(seat)})
