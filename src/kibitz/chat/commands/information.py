"""Answers that need no table: help, the games, and their rules."""

from kibitz.chat import table_text
from kibitz.chat.service import ChatService, Reply
from kibitz.engine.model.types import spelling
from kibitz.hosting import desk
from kibitz.hosting.game_store import GameStore
from kibitz.util.errors import KibitzError
from kibitz.util.text import squash, whole_number

_PAGE = 1_500  # characters


def help_reply(service: ChatService) -> Reply:
    p = service.prefix
    how = "Send me your moves privately" if service.whispers else f"Move with {p}hand or {p}move"
    return Reply(
        [
            f"To set up: {p}games, {p}new GAME [NAME=VALUE]..., {p}join, {p}bot [LEVEL], {p}start.",
            f"Any time: {p}status, {p}rules [GAME] [PAGE], {p}leave; for moderators, {p}stop.",
            f"{how}. Also {p}hand, {p}hint, {p}takeback, {p}tell WHO TEXT and {p}link.",
            f"{p}new also takes deadline=2h or deadline=off, players=4 and hints=off.",
        ]
    )


def games_reply(shelf: GameStore, prefix: str) -> Reply:
    games = [f"{game.name} ({game.spec.player_counts})" for game in shelf]
    listing = ", ".join([*games, f"{desk.NAME} (you are the game master)"])
    return Reply([f"Games: {listing}.", f"Start one with {prefix}new GAME."])


def game_and_page(shelf: GameStore, line: str) -> tuple[str, str]:
    """The two parts of `[GAME] [PAGE]`. A game's name may itself end in a number."""
    name, _, last = line.rpartition(" ")
    is_game = any(squash(line) == squash(game.name) for game in shelf)
    return (line, "") if is_game or whole_number(last) is None else (name, last)


def rules_reply(
    shelf: GameStore, prefix: str, name: str, number: str, current: str | None
) -> Reply:
    """The rulebook is long, so it goes a page at a time, and only to the one who asked."""
    game, page = name.strip() or current, whole_number(number)
    if game is None:
        raise KibitzError(f"Name a game, as in {prefix}rules {next(iter(shelf)).name}.")
    book, summary = shelf.rulebook(game), desk.SUMMARY
    if not shelf.is_desk(game):
        listing = shelf.find(game)
        game, summary, options = listing.name, listing.spec.summary, listing.spec.options
        book += "\n\n# Options\n\n" * bool(options)
        book += "\n\n".join(f"{n}={spelling(o.default)}: {o.about}" for n, o in options.items())
    pages, page = table_text.pages(book, _PAGE), 1 if page is None else page
    if not 1 <= page <= len(pages):
        raise KibitzError(f"The pages are 1 to {len(pages)}.")
    more = f" For the next: {prefix}rules {game} {page + 1}" if page < len(pages) else ""
    aloud = [f"{shelf.title(game)}: {summary} The rules follow in private."] if page == 1 else []
    return Reply(aloud, [*pages[page - 1], f"(Page {page} of {len(pages)}.){more}"])
