"""`getattr(self, f"cast_{card.name}")`, when only some of the cards have such a method."""

import pytest

import kibitz
from kibitz.bots.compiled_match import CompiledMatch
from kibitz.compiler.frontend.emit.emitter import CompileError
from support import lockstep, play_both_ways

GAME = """
from kibitz import *
PUP, ZAP, HEX = Card("Pup", kind="beast"), Card("Zap", kind="spell"), Card("Hex", kind="spell")
class Spells(Game, players=2, cards=Cards([PUP, ZAP, HEX])):
    points: int = public()
    @move
    {kind}def play(self, seat: Seat, card: Card):
        {line}
        self.ask(0)
    {kind}def cast_zap(self, seat):
        self.points += {amount}
    {kind}def cast_hex(self, seat):
        self.points += 10
"""
NAME = 'f"cast_{card.name.lower()}"'


def spells(folder, line):
    kind, amount = ("async ", "await self.choose(seat, [1, 2])") if "await" in line else ("", 1)
    path = folder / "spells.py"
    path.write_text(GAME.format(line=line, kind=kind, amount=amount))
    return path


@pytest.mark.parametrize("wait", ["", "await "])
@pytest.mark.parametrize(
    "line",
    [
        'if card.kind == "spell": WAIT getattr(self, NAME)(seat)',
        "if hasattr(self, NAME): WAIT getattr(self, NAME)(seat)",
        "if cast := getattr(self, NAME, None): WAIT cast(seat)",
        "WAIT getattr(self, NAME, self.cast_hex)(seat); self.points -= 10 * (card == PUP)",
    ],
)
def test_only_the_cards_that_are_cast_need_a_method(tmp_path, line, wait):
    game = spells(tmp_path, line.replace("NAME", NAME).replace("WAIT ", wait))
    moves = ["play Pup", "play Hex", "play Zap", *["choose 1"] * bool(wait)]
    assert play_both_ways(game, *moves).position()["points"] == 11


@pytest.mark.parametrize("wait", ["", "await "])
def test_a_card_with_no_method_is_a_fault_on_that_line(tmp_path, wait):
    game = spells(tmp_path, f"{wait}getattr(self, {NAME})(seat)")
    with pytest.raises(kibitz.KibitzError, match=r"line 8: .*`cast_pup`"):
        kibitz.new_match(game).play(0, "play Pup")
    config = kibitz.new_match(game).config
    compiled = CompiledMatch(config.spec, config.players, config.options)
    compiled.start(0)
    pup = next(move for move in lockstep(game).legal_moves(0) if str(move) == "play Pup")
    with pytest.raises(kibitz.KibitzError, match=r"line 8: .*looked for is not there"):
        compiled.apply_move(0, pup)


def test_a_name_that_no_card_has_does_not_compile(tmp_path):
    with pytest.raises(CompileError, match=r"line 8: the game has no `cats_"):
        lockstep(spells(tmp_path, 'getattr(self, f"cats_{card.name.lower()}")(seat)'))
