"""The routes by which our own client gets a game's printable files."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import Field

from kibitz.printing.extra import can_print
from kibitz.printing.settings import Backs, Paper
from kibitz.util.errors import KibitzError
from kibitz.util.files import file_name
from kibitz.web.requests import Body, TheHost

router = APIRouter(prefix="/client", include_in_schema=False)


class PrintBody(Body):
    paper: Annotated[Paper, Field(strict=False)] = Paper.A4
    backs: Annotated[Backs, Field(strict=False)] = Backs.NONE
    low_ink: bool = False


@router.post("/games/{game}/prints")
async def print_game(host: TheHost, request: Request, game: str, body: PrintBody) -> dict[str, Any]:
    """While `files` is null, the client should ask again."""
    if not can_print():
        raise KibitzError("This server can't print, since it lacks the extra kibitz[print].")
    loaded = host.game_store.find(game)
    flags = [f"--paper={body.paper}", f"--backs={body.backs}", *["--low-ink"] * body.low_ink]
    made = await request.app.state.prints.ask(loaded, flags)
    if made is None:
        return {"files": None}
    if made.fault:
        raise KibitzError(made.fault)
    files = [
        {
            "name": name,
            "save_as": file_name(loaded.name, name),
            "url": f"/client/prints/{made.key}/{name}",
            "bytes": path.stat().st_size,
        }
        for name, path in made.files.items()
    ]
    return {"files": files}


@router.get("/prints/{key}/{name}")
async def send_print(request: Request, key: str, name: str) -> FileResponse:
    if path := request.app.state.prints.file(key, name):
        return FileResponse(path, media_type="application/pdf")
    raise HTTPException(404, "that file is no longer here, so ask for it again")
