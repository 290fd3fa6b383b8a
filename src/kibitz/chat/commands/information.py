"""Answers the commands that need no table: `help`, `games` and `rules`."""

from collections.abc import Iterable, Iterator

from markdown_it.tree import SyntaxTreeNode

from kibitz.chat.channel import Channel
from kibitz.chat.service import ChatService, Command, Reply
from kibitz.engine.model.spelling import spelling
from kibitz.hosting import desk
from kibitz.hosting.game_store import GameStore
from kibitz.util.errors import KibitzError
from kibitz.util.markdown import parse_markdown
from kibitz.util.text import sentence, squash, whole_number

_PAGE_CHARACTERS = 1_500


def list_commands(service: ChatService) -> Reply:
    p, pushes = service.prefix, service.pushes_secrets
    how = "Send me your moves privately" if pushes else f"Move with {p}hand or {p}move"
    return Reply(
        [
            f"To set up: {p}games, {p}new GAME [NAME=VALUE]..., {p}join, {p}bot [LEVEL], {p}start.",
            f"Any time: {p}status, {p}rules [GAME] [PAGE], {p}leave; for moderators, {p}stop.",
            f"{how}. Also {p}hand, {p}hint, {p}takeback, {p}tell WHO TEXT and {p}link.",
            f"{p}new also takes deadline=2h or deadline=off, react=30s, players=4 and hints=off.",
        ]
    )


def list_games(games: GameStore, prefix: str) -> Reply:
    names = [f"{game.name} ({game.spec.player_counts})" for game in games]
    names.append(f"{desk.NAME} (you are the game master)")
    return Reply([f"Games: {', '.join(names)}.", f"Start one with {prefix}new GAME."])


def show_rules(games: GameStore, prefix: str, command: Command, current: Channel | None) -> Reply:
    """A rulebook is long, so it is sent a page at a time, and only to the person who asked."""
    name, number = _game_and_page(games, command)
    game, page = name.strip() or (current.game if current else None), whole_number(number)
    if game is None:
        raise KibitzError(f"Name a game, as in {prefix}rules {next(iter(games)).name}.")
    lines, summary = list(_plain_lines(parse_markdown(games.rulebook(game)))), desk.SUMMARY
    if not games.is_desk(game):
        loaded = games.find(game)
        game, summary, options = loaded.name, loaded.spec.summary, loaded.spec.options
        summary += f" Goal: {sentence(loaded.spec.goal)}" * bool(loaded.spec.goal)
        lines += ["OPTIONS."] * bool(options)
        lines += [f"{key}={spelling(o.default)}: {o.about}" for key, o in options.items()]
    pages, page = _paginate(lines), 1 if page is None else page
    if not 1 <= page <= len(pages):
        raise KibitzError(f"The pages are 1 to {len(pages)}.")
    more = f" For the next: {prefix}rules {game} {page + 1}" if page < len(pages) else ""
    public = [f"{games.title(game)}: {summary} The rules follow in private."] if page == 1 else []
    return Reply(public, [*pages[page - 1], f"(Page {page} of {len(pages)}.){more}"])


def _game_and_page(games: GameStore, command: Command) -> tuple[str, str]:
    """Splits `[GAME] [PAGE]`. A game's own name may end in a number."""
    if command.subject is not None:
        return command.subject, command.text
    name, _, last = command.text.rpartition(" ")
    is_game = any(squash(command.text) == squash(game.name) for game in games)
    return (command.text, "") if is_game or whole_number(last) is None else (name, last)


def _plain_lines(parent: SyntaxTreeNode) -> Iterator[str]:
    """Gives a line for each heading, paragraph, list item, table row and line of code."""
    for node in parent.children:
        match node.type:
            case "heading":
                yield sentence(_plain_text(node).upper())
            case "paragraph":
                numbered = parent.type == "list_item" and parent.info and not node.previous_sibling
                yield f"{parent.info}. {_plain_text(node)}" if numbered else _plain_text(node)
            case "tr":
                first, *rest = map(_plain_text, node.children)
                yield ": ".join(filter(None, [first, ", ".join(filter(None, rest))]))
            case "fence" | "code_block":
                yield from node.content.splitlines()
            case _:
                yield from _plain_lines(node)


def _plain_text(node: SyntaxTreeNode) -> str:
    text = " " if node.type.endswith("break") else "".join(map(_plain_text, node.children))
    address = str(node.attrs.get("href", ""))
    return f"{text} ({address})" if "://" in address and address != text else text or node.content


def _paginate(lines: Iterable[str]) -> list[list[str]]:
    pages: list[list[str]] = [[]]
    for line in filter(None, lines):
        if pages[-1] and sum(map(len, pages[-1])) + len(line) > _PAGE_CHARACTERS:
            pages.append([])
        pages[-1].append(line)
    return pages
