"""The public routes. docs/http.md describes them, and they are a promise."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from kibitz.engine.play.record import record_text
from kibitz.hosting.table import actions
from kibitz.hosting.table.journal import Settings
from kibitz.hosting.table.state import Table
from kibitz.hosting.util.tokens import hash_token
from kibitz.util.files import file_name
from kibitz.web.games import game_json
from kibitz.web.light_route import LightRoute
from kibitz.web.middleware import address_of
from kibitz.web.requests import AnyToken, Body, TheHost, Token
from kibitz.web.scenes import json_text
from kibitz.web.views import view_json

router = APIRouter(prefix="/api")
play_router = APIRouter(prefix="/api", route_class=LightRoute)
Start = Annotated[int | None, Query(ge=0)]


class NewTable(Body):
    game: str
    players: int | None = None
    options: dict[str, Any] | None = None
    bots: list[str | None] | None = None
    clock: int | None = Settings.clock
    hints: bool = Settings.hints
    pace: float = Settings.pace
    reaction_time: int | None = Settings.reaction_time


class NewSeat(Body):
    name: str


class NewMove(Body):
    move: str
    request_id: str | int
    decision: int | None = None


@router.get("/games")
async def list_games(host: TheHost) -> list[dict[str, Any]]:
    return [game_json(loaded) for loaded in host.game_store]


async def create_table(
    host: TheHost, request: Request, new: NewTable, creator: tuple[str, str] | None = None
) -> str:
    request.app.state.new_tables.spend(address_of(request.scope))
    bots, settings = new.bots or (), Settings(new.clock, new.hints, new.pace, new.reaction_time)
    return await host.open_table(new.game, new.players, new.options, bots, settings, creator)


@router.post("/tables")
async def open_table(host: TheHost, request: Request, new: NewTable) -> dict[str, str]:
    return {"id": await create_table(host, request, new)}


@router.post("/tables/{table_id}/seats")
async def take_seat(host: TheHost, table_id: str, new: NewSeat) -> dict[str, Any]:
    seat, token = await host.join(table_id, new.name)
    return {"seat": seat, "token": token}


@play_router.get("/tables/{table_id}")
async def view_table(
    host: TheHost, table_id: str, token: AnyToken, log_from: Start = None, talk_from: Start = None
) -> Response:
    def view(table: Table) -> str:
        seat = None if token is None else table.seat_of(hash_token(token))
        room = host.room(table_id)
        watchers = room.watchers.values()
        return json_text(view_json(table, seat, watchers, log_from, talk_from, room.learning))

    return Response(await host.with_table(table_id, view), media_type="application/json")


@play_router.post("/tables/{table_id}/moves", response_model=dict[str, bool])
async def make_move(host: TheHost, table_id: str, token: Token, new: NewMove) -> Response:
    fresh = await host.play(table_id, token, new.move, str(new.request_id), new.decision)
    return Response(json_text({"repeated": not fresh}), media_type="application/json")


@router.delete("/tables/{table_id}/moves")
async def take_back_move(
    host: TheHost, table_id: str, token: Token, decision: int | None = None
) -> dict[str, Any]:
    await host.act(table_id, token, actions.retract, decision)
    return {}


@router.put("/tables/{table_id}/more-time")
async def ask_for_more_time(
    host: TheHost, table_id: str, token: Token, decision: int | None = None
) -> dict[str, Any]:
    await host.act(table_id, token, actions.ask_for_time, decision)
    return {}


@router.get("/tables/{table_id}/record")
async def download_record(host: TheHost, table_id: str) -> Response:
    def finished_record(table: Table) -> dict[str, Any]:
        actions.require_finished(table, "There is a record")
        return table.record()

    record = await host.with_table(table_id, finished_record)
    name = file_name(record["game"], table_id[:6])
    headers = {"Content-Disposition": f'attachment; filename="{name}.json"'}
    return Response(record_text(record), media_type="application/json", headers=headers)
