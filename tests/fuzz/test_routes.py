"""Schemathesis on every route of a real server: no 5xx, no traceback, and every refusal plain."""

import copy
import hashlib

import pytest
import requests
import schemathesis
from fastapi.openapi.utils import get_openapi
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode

from kibitz.engine.loader.registry import built_in_names
from kibitz.web import api, client_routes
from pictures import png, write_pictured_game
from serving import Server

from .fuzzing import EFFORT, ODD_NUMBERS, assert_plain, cases, json_values, texts

pytestmark = pytest.mark.exhaustive

ROUTES = [
    f"{method} {route.path}"
    for route in (*api.play_router.routes, *api.router.routes, *client_routes.router.routes)
    for method in route.methods
]
PICTURE = png(60, 40)
# A schema can't guess these, and without them a request stops at the first check.
LIKELY = {
    "game": [*built_in_names(), "un-desk"],
    "players": [2, 3],
    "options": [{}, {"turns": 1}],
    "bots": [[None, "random"], None],
    "bot": ["random"],
    "move": ["fold", "bet 2", "stand", "close", "next", "roll 2d6"],
    "seat": [0, 1, 2],
    "to": [0, 1, None],
    "step": [0, 1],
    "stars": [1, 5],
    "decision": [None, 1],
    "clock": [None, 600],
    "pace": [0, 1.5],
}


def private_schema():
    routes = list(map(copy.copy, client_routes.router.routes))
    for route in routes:
        route.include_in_schema = True
    return get_openapi(title="The client's routes", version="0", routes=routes)


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    (folder / "coast.png").write_bytes(PICTURE)
    with Server(folder, write_pictured_game(folder)) as server:
        yield server


@pytest.fixture(scope="module")
def operations(own_server):
    public = own_server.http.get("/openapi.json").json()
    schemas = map(schemathesis.openapi.from_dict, (public, private_schema()))
    found = [result.ok() for schema in schemas for result in schema.get_all_operations()]
    return {operation.label: operation for operation in found}


@pytest.fixture
def tables(own_server):
    """One that waits, one in play, a desk, and one that is over."""
    how = {"options": {"hands": 1}, "pace": 0, "hints": EFFORT > 1}  # a hint has to compile
    waiting = own_server.table("bidwar-blackjack", 3, people=1, **how)
    playing, over = (own_server.table("bidwar-blackjack", 2, **how) for _ in range(2))
    for seat in (0, 1):
        over.move(seat, "fold").raise_for_status()
    assert over.view()["status"] == "finished"
    return [playing, waiting, own_server.table("un-desk", 2, people=3), over]


def season(case, data):
    """Put likely values, or odd ones, in place of some that were generated."""
    for values in (case.path_parameters, case.query, case.body):
        for name in values if isinstance(values, dict) else ():
            likely = st.sampled_from([*LIKELY.get(name, ()), values[name]])
            odd = st.sampled_from(ODD_NUMBERS)
            if values is case.body:
                odd |= texts | json_values.filter(_is_json)
            values[name] = data.draw(st.one_of(likely, likely, odd))


def aim(case, table):
    for values in (case.path_parameters, case.query):
        for name in {"table_id", "table", "ids"}.intersection(values or ()):
            values[name] = table.id
    if "digest" in (case.path_parameters or ()):
        case.path_parameters["digest"] = hashlib.sha256(PICTURE).hexdigest()


def _is_json(value):
    return not any(word in repr(value) for word in ("nan", "inf"))


@pytest.mark.parametrize("route", ROUTES)
def test_no_request_breaks_a_route(own_server, operations, tables, route):
    if "{digest}" in route:
        tables = [*tables, own_server.table("coast", 2)]
    generated = st.one_of(*map(operations[route].as_strategy, GenerationMode))
    statuses = set()

    def send(case, token):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        answer = case.call(own_server.url, session, headers, allow_redirects=False)
        statuses.add(answer.status_code)
        assert answer.status_code < 500, own_server.log[-3000:]
        if answer.status_code >= 400:
            assert_plain(answer.json()["detail"])

    @cases(5)
    @given(generated, st.integers(0, 2), st.sampled_from([None, "wrong"]), st.data())
    def send_to_each_table(case, seat, no_token, data):
        send(case, no_token)
        season(case, data)
        for table in tables:
            aim(case, table)
            send(case, table.tokens[seat % len(table.tokens)])

    with requests.Session() as session:
        session.trust_env = False
        send_to_each_table()
    assert statuses - {401, 404}
    assert "Traceback" not in own_server.log
