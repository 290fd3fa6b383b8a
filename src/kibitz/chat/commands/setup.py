"""Builds a proposed game from `new`, adds players to it, and turns it into a table."""

import re

from kibitz.bots.registry import built_in_bot
from kibitz.chat.channel import Channel, Member
from kibitz.chat.service import Command, Person
from kibitz.engine.limits import NAME
from kibitz.engine.model.options import SWITCH
from kibitz.hosting import desk
from kibitz.hosting.host import Host
from kibitz.hosting.table import seating
from kibitz.hosting.table.journal import Settings
from kibitz.hosting.table.state import STAND_IN_BOT, Table
from kibitz.hosting.table.window import reaction_seconds
from kibitz.hosting.util.durations import format_duration, parse_duration
from kibitz.hosting.util.text import clean_text, visible_text
from kibitz.hosting.util.tokens import hash_token, new_token
from kibitz.util.errors import KibitzError
from kibitz.util.text import counted, listed, quoted, squash, whole_number

_PACE = 0.3  # The story stays in the channel, so bots hardly need to wait for people to read it.
_REACTION_SECONDS = 20  # A message takes longer to read and answer than a button does.
_SETTING = re.compile(r"(?<![^\s=,])([^\s=,]+)\s*=\s*([^\s=]*)")


def parse_new(host: Host, command: Command) -> tuple[str, list[tuple[str, str]]]:
    """Splits `GAME [NAME=VALUE]...` into the game and its settings."""
    game, text = command.subject, command.text
    if game is None:
        cut = first.start() if (first := _SETTING.search(text)) else len(text)
        game, text = text[:cut].strip(), text[cut:]
    if not game:
        names = listed([*(loaded.name for loaded in host.game_store), desk.NAME], "or")
        raise KibitzError(f"Name a game: {names}.")
    if stray := _SETTING.sub("", text).replace(",", " ").strip():
        raise KibitzError(f"Give each option as NAME=VALUE, unlike {quoted(stray)}.")
    return game, [(name, value.rstrip(",")) for name, value in _SETTING.findall(text)]


def new_proposal(
    host: Host, command: Command, game: str, settings: list[tuple[str, str]], clock: int
) -> Channel:
    """If a game has an option with the same name as one of chat's settings, the option wins."""
    is_desk, members = host.game_store.is_desk(game), [new_member(command.person)]
    own = set() if is_desk else set(map(squash, host.game_store.find(game).spec.options))
    proposal = Channel(
        command.channel or "", game, {}, None if is_desk else clock, True, None, members
    )
    for name, value in settings:
        match "" if squash(name) in own else squash(name):
            case "deadline" | "clock":
                proposal.clock = None if squash(value) in ("off", "none") else parse_duration(value)
            case "react":
                proposal.reaction_time = parse_duration(value)
            case "hints" if squash(value) in SWITCH:
                proposal.hints = SWITCH[squash(value)]
            case "players" if whole_number(value) is not None:
                proposal.players = whole_number(value)
            case "hints" | "players":
                raise KibitzError("Give these as hints=off and players=4.")
            case _:
                proposal.options[name] = value
    heading = _new_table(host, proposal, proposal.players).header  # This checks every setting.
    chosen, values = set(map(squash, proposal.options)), heading.config["options"]
    proposal.game = heading.game
    proposal.options = {name: value for name, value in values.items() if squash(name) in chosen}
    return proposal


def new_member(person: Person) -> Member:
    name = clean_text(person.name[:NAME], "name", 3 * NAME, blank=True)[:NAME]
    return Member(name if squash(visible_text(name)) else "Guest", person.id)


def add_member(host: Host, proposal: Channel, member: Member) -> None:
    if member.bot:
        seating.seat_bot(_new_table(host, proposal, None), 0, member.bot)  # This checks the bot.
        member.bot = built_in_bot(member.bot).name
    players = len(proposal.members) - host.game_store.is_desk(proposal.game)
    if players >= (proposal.players or host.game_store.seat_counts(proposal.game)[-1]):
        raise KibitzError("Every seat is taken.")
    proposal.members.append(member)


def describe(host: Host, proposal: Channel, prefix: str) -> str:
    names = [f"a bot ({m.bot})" if m.bot else m.name for m in proposal.members]
    commands = ["join", "bot", "start"]
    terms = "If your time runs out, a move is made for you, and after two in a row a bot stands in."
    if host.game_store.is_desk(proposal.game):
        names[0] += " (game master)"
        commands, terms = ["join", "start"], "At the deadline, the turn closes."
    clock = f", {format_duration(proposal.clock)} a move" if proposal.clock else ""
    return (
        f"{host.game_store.title(proposal.game)} ({_players_wanted(host, proposal)}{clock}): "
        f"{listed(names)}. Next: {listed((prefix + name for name in commands), 'or')}. "
        f"{terms if clock else 'With no deadline, the game waits for everyone.'}"
    )


def build_table(host: Host, proposal: Channel) -> tuple[Table, list[Member]]:
    """Returns the table, and its members in the order of their seats."""
    is_desk, members = host.game_store.is_desk(proposal.game), list(proposal.members)
    if proposal.players and not is_desk:
        members += [Member("", bot=STAND_IN_BOT) for _ in range(proposal.players - len(members))]
    count = len(members) - is_desk
    if count not in host.game_store.seat_counts(proposal.game):
        raise KibitzError(f"This takes {_players_wanted(host, proposal)}, and has {count} so far.")
    table = _new_table(host, proposal, count)
    for seat, member in enumerate(members):
        if member.bot:
            seating.seat_bot(table, seat, member.bot)
    for member in members:
        if member.person:  # The channel knows who they are, so the token can be thrown away.
            seating.join(table, member.name, hash_token(new_token()))
    return table, members[is_desk:] + members[:is_desk]  # A desk's game master has the last seat.


def _new_table(host: Host, proposal: Channel, players: int | None) -> Table:
    to_react = proposal.reaction_time or reaction_seconds(proposal.clock, _REACTION_SECONDS)
    settings = Settings(proposal.clock, proposal.hints, _PACE, to_react)
    return host.new_table(proposal.game, players, proposal.options, settings)


def _players_wanted(host: Host, proposal: Channel) -> str:
    counts = host.game_store.seat_counts(proposal.game)
    if proposal.players or len(counts) == 1:
        return counted(proposal.players or counts[0], "player")
    return f"{counts[0]} to {counts[-1]} players"
