"""Routes for our own client. They change when it does, and are no promise."""

import asyncio
from typing import Annotated, Any

import segno
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from kibitz.hosting.host import loaded_game_of
from kibitz.hosting.table import actions, seating
from kibitz.hosting.util.tokens import hash_token, new_token
from kibitz.printing.extra import can_print
from kibitz.util.errors import KibitzError
from kibitz.web.api import NewTable, create_table
from kibitz.web.card_designs import MAP_SIDE, picture_batch, table_designs_json
from kibitz.web.games import box_json, desk_json, pictures_json, rulebook_json
from kibitz.web.requests import Body, TheHost, Token
from kibitz.web.views import frame_json

router = APIRouter(prefix="/client", include_in_schema=False)
_KEPT = {"Cache-Control": "private, max-age=31536000, immutable"}


class LinkBody(Body):
    link: Annotated[str, Field(max_length=400)]


class BotBody(Body):
    bot: str


class DraftBody(Body):
    clauses: str
    decision: int


class TalkBody(Body):
    text: str
    to: int | None = None


class UndoAnswerBody(Body):
    agree: bool


class NewTableWithSeat(NewTable):
    name: str


class RatingBody(Body):
    stars: int
    comment: str = ""


@router.get("/site")
async def describe_site(request: Request) -> dict[str, str | None]:
    return {"shared": request.app.state.site.shared}


@router.get("/games")
async def list_games(host: TheHost, table: str | None = None) -> list[dict[str, Any]]:
    """Given a table, returns only the game as that table plays it, which may be an old version."""
    if table and (loaded := await host.with_table(table, loaded_game_of)):
        pictures = await asyncio.to_thread(host.game_store.pictures, loaded)
        listed = pictures_json(
            pictures, lambda one: f"/client/tables/{table}/pictures/{one.digest}"
        )
        folder, url = (
            host.game_store.picture_folder(loaded),
            f"/client/tables/{table}/card-pictures",
        )
        designs = await asyncio.to_thread(table_designs_json, loaded.spec, folder, url)
        return [box_json(loaded) | listed | designs | {"table": table}]
    games = (box_json(loaded) | {"printable": can_print()} for loaded in host.game_store)
    return [*games, desk_json(host.game_store)]


@router.get("/games/{game}/rules")
async def read_rulebook(host: TheHost, game: str, table: str | None = None) -> list[Any]:
    loaded = await host.with_table(table, loaded_game_of) if table else None
    return rulebook_json(loaded.rulebook if loaded else host.game_store.rulebook(game))


@router.get("/tables/{table_id}/pictures/{digest}")
async def send_picture(
    host: TheHost, table_id: str, digest: str, reduced: bool = False
) -> Response:
    """A request names no file, but only the hash of one of the pictures that the game names."""
    loaded = await host.with_table(table_id, loaded_game_of)
    pictures = await asyncio.to_thread(host.game_store.pictures, loaded) if loaded else {}
    for picture in pictures.values():
        if picture.digest == digest:
            # It is always a copy, since a photograph's own file may say where it was taken.
            copy = await asyncio.to_thread(picture.reduced, MAP_SIDE * (1 if reduced else 2))
            return Response(copy, headers=_KEPT, media_type="image/webp")
    raise HTTPException(404, "this table's game has no such picture")


@router.get("/tables/{table_id}/card-pictures/{number}")
async def send_card_pictures(host: TheHost, table_id: str, number: int) -> Response:
    """A request can't ask for one card's picture, and so can't show which cards a seat has seen."""
    if loaded := await host.with_table(table_id, loaded_game_of):
        folder = host.game_store.picture_folder(loaded)
        batch = await asyncio.to_thread(picture_batch, loaded.spec, folder, number)
        if batch is not None:
            return JSONResponse(batch, headers=_KEPT)
    raise HTTPException(404, "this table's game has no such pictures")


@router.post("/qr")
def draw_qr_code(body: LinkBody) -> list[str]:
    """Returns rows of 0 and 1. The link may hold a token, so it is not sent in the logged URL."""
    try:
        return ["".join(map(str, row)) for row in segno.make_qr(body.link, error="m").matrix]
    except ValueError:
        raise KibitzError("That link can't be made a QR code.") from None


@router.get("/tables")
async def summarise_tables(host: TheHost, ids: str) -> list[dict[str, Any]]:
    return await host.summaries(ids.split(","))


@router.post("/tables")
async def open_table_and_sit(
    host: TheHost, request: Request, new: NewTableWithSeat
) -> dict[str, Any]:
    """It is one request, so that a name which is refused leaves no empty table behind."""
    token = new_token()
    table_id = await create_table(host, request, new, (new.name, token))
    seat = await host.act(table_id, token, lambda _, seat: seat)
    return {"id": table_id, "seat": seat, "token": token}


@router.put("/tables/{table_id}/seats/{seat}")
async def add_bot(host: TheHost, table_id: str, token: Token, seat: int, body: BotBody) -> None:
    await host.act(table_id, token, seating.add_bot, seat, body.bot)


@router.delete("/tables/{table_id}/seats/{seat}")
async def vacate_seat(host: TheHost, table_id: str, token: Token, seat: int) -> None:
    await host.act(table_id, token, seating.vacate, seat)


@router.put("/tables/{table_id}/stand-in")
async def call_stand_in(host: TheHost, table_id: str, token: Token) -> None:
    await host.act(table_id, token, seating.stand_in)


@router.delete("/tables/{table_id}/stand-in")
async def come_back(host: TheHost, table_id: str, token: Token) -> None:
    await host.act(table_id, token, actions.resume)


@router.put("/tables/{table_id}/draft")
async def keep_draft(host: TheHost, table_id: str, token: Token, draft: DraftBody) -> None:
    await host.act(table_id, token, actions.save_draft, draft.clauses, draft.decision)


@router.post("/tables/{table_id}/accept")
async def accept_invitation(host: TheHost, table_id: str, token: Token) -> None:
    await host.act(table_id, token, seating.accept)


@router.post("/tables/{table_id}/undo")
async def undo(host: TheHost, table_id: str, token: Token, decision: int | None = None) -> None:
    await host.act(table_id, token, actions.undo, decision)


@router.put("/tables/{table_id}/undo/{number}")
async def answer_undo(
    host: TheHost, table_id: str, token: Token, number: int, answer: UndoAnswerBody
) -> None:
    await host.act(table_id, token, actions.answer_undo, number, answer.agree)


@router.post("/tables/{table_id}/hint")
async def hint(host: TheHost, table_id: str, token: Token) -> dict[str, Any]:
    given, decision = await host.hint(table_id, lambda table: table.seat_of(hash_token(token)))
    rated = [one._asdict() for one in given.rated]
    return given._asdict() | {"rated": rated, "decision": decision}


@router.post("/tables/{table_id}/talk")
async def say(host: TheHost, table_id: str, token: Token, body: TalkBody) -> None:
    await host.act(table_id, token, host.say, body.text, body.to)


@router.put("/tables/{table_id}/rating")
async def rate(host: TheHost, table_id: str, token: Token, rating: RatingBody) -> None:
    await host.act(table_id, token, actions.rate, rating.stars, rating.comment)


@router.post("/tables/{table_id}/rematch")
async def rematch(host: TheHost, table_id: str, token: Token) -> dict[str, Any]:
    new_id, seat = await host.rematch(table_id, token)
    return {"id": new_id, "seat": seat}


@router.get("/tables/{table_id}/replay/{step}")
async def replay_step(host: TheHost, table_id: str, step: int) -> dict[str, Any]:
    return frame_json(await host.review(table_id, step))
