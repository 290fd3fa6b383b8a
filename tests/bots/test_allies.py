"""Plain search helps its allies, whether or not the rules compile."""

import pytest

import kibitz
from kibitz.compiler.machine import why_not_compiled
from support import FIXTURES

PARTNERS = (FIXTURES / "partners.py").read_text()
NOT_COMPILED = 'self.points[to] += eval("0")\n        if seat == 3:'


@pytest.fixture(params=["compiled", "interpreted"])
def start(request, tmp_path):
    def new_match(rules, **position):
        compiles = request.param == "compiled"
        path = tmp_path / "gifts.py"
        path.write_text(rules if compiles else rules.replace("if seat == 3:", NOT_COMPILED))
        match = kibitz.new_match(path, position=position)
        assert (why_not_compiled(match.config.spec) is None) == compiles
        return match

    return new_match


def choices(match):
    return {kibitz.new_bot("search:400", seed).choose(match.observe(0)) for seed in range(4)}


@pytest.mark.parametrize("points", [[0, 0, 0, 0], [30, 0, 0, 0], [0, 30, 0, 0]])
def test_a_bot_gives_to_its_partner_even_when_the_result_is_settled(start, points):
    assert choices(start(PARTNERS, points=points)) == {"give 3"}


def test_a_bot_in_a_co_operative_game_plays_for_the_whole_table(start):
    rules = PARTNERS.replace('teams="side"', "cooperative=True")
    rules = rules.replace("1 if to == seat else 3", "4 if to == seat else 5 if to == 1 else 0")
    assert choices(start(rules)) == {"give 2"}
