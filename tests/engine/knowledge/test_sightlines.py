"""Fields that are seen by a team or by all but their owner, and clues about face-down cards."""

import itertools
from pathlib import Path

import pytest

import kibitz
from kibitz.adapters.actions import ActionEncoder
from kibitz.adapters.observations import ObservationEncoder
from kibitz.check.checker import Checker
from kibitz.check.faults import Fault
from kibitz.compiler import cells as c
from kibitz.compiler.machine import Machine
from kibitz.engine.components.cards import STANDARD_DECK
from kibitz.engine.components.chance import FastRandom
from kibitz.engine.components.clues import Clue, clue_words
from kibitz.engine.components.seats import SEATS
from kibitz.engine.components.zones import info_of
from kibitz.engine.loader.registry import find_game
from kibitz.engine.play.disclosure import disclosure_test
from kibitz.engine.play.state import State
from kibitz.engine.view.scene import Panel
from kibitz.engine.view.scene_text import SceneText
from support import (
    BALLOON_POST,
    LOOKOUTS,
    assert_card_trackers_agree,
    lockstep,
    sampled_machines,
    sampled_worlds,
)

PACKS = {"packs": ["1kg 4kg 1kg", "2kg 3kg 4kg"]}
# For a spectator and then each seat, whose parts it sees.
BY_TEAM, BY_OTHERS = [[], [0, 1], [0, 1], [2]], [[], [1, 2], [0, 2], [0, 1]]


def changed(tmp_path, game, old, new):
    text = Path(game).read_text()
    assert old in text
    (path := tmp_path / "changed.py").write_text(text.replace(old, new))
    return path


def after(*moves):
    match = kibitz.new_match(BALLOON_POST, 2, 1, position=PACKS)
    for move in moves:
        match.play(match.to_act[0], move)
    return match


def badges(match, viewer, owner):
    panels = [part for part in match.observe(viewer).scene().parts if isinstance(part, Panel)]
    return [" / ".join(each) for each in panels[owner].parts[0].badges]


@pytest.mark.parametrize(
    ("field", "expected"),
    [("hands", BY_TEAM), ("code", BY_TEAM), *((f, BY_OTHERS) for f in ("hats", "masks", "brow"))],
)
def test_each_viewer_sees_just_the_parts_that_are_declared(field, expected):
    match = kibitz.new_match(LOOKOUTS, 3, 1)
    for viewer, owners in zip([None, 0, 1, 2], expected, strict=True):
        parts = match.observe(viewer).to_json()["view"][field]
        for owner, (part, real) in enumerate(zip(parts, match.position()[field], strict=True)):
            blank = [None] * len(real) if isinstance(real, list) else None
            assert part == (real if owner in owners else blank)


@pytest.mark.parametrize(("game", "players"), [(LOOKOUTS, 3), (LOOKOUTS, 5), (BALLOON_POST, 3)])
def test_both_card_trackers_agree(game, players):
    for seed in range(6):
        both = lockstep(game, players, seed)
        both.play_at_random()
        assert_card_trackers_agree(both.match)


def test_a_bot_keeps_the_values_that_it_sees_and_guesses_the_rest():
    match = kibitz.new_match(LOOKOUTS, 3, 1)
    seen, real = match.observe(0), match.position()
    compiled = [
        [m.memory[m.layout.fields[name] + c.ITEMS :][:3].tolist() for name in ("code", "brow")]
        for m in sampled_machines(seen, 30)
    ]
    deck = list(seen.view.spec.cards)
    games = (State.filled_in(seen.view, deck, FastRandom(seed)).game for seed in range(30))
    for worlds in (compiled, [[game.code, game.brow] for game in games]):
        assert all(code[:2] == real["code"][:2] and b[1:] == real["brow"][1:] for code, b in worlds)
        assert len({code[2] for code, _ in worlds}) > 2 < len({brow[0] for _, brow in worlds})


@pytest.mark.parametrize(("field", "expected"), [("code", BY_TEAM), ("brow", BY_OTHERS)])
def test_a_search_tells_positions_apart_by_just_what_the_seat_sees(field, expected):
    config = kibitz.new_match(LOOKOUTS, 3, 1).config
    machine = Machine(config.spec, 3, config.options)
    for seat, owner in itertools.product(range(3), repeat=2):
        machine.reset()
        before = machine.run(c.VIEW_KEY, seat)
        machine.write(field, 5, owner)
        assert (machine.run(c.VIEW_KEY, seat) != before) == (owner in expected[1 + seat])


def test_a_bot_remembers_a_clue_as_its_cards_close_up():
    match = after("drop 1", "call 1 1", "drop 1", "drop 1")  # It has 1 kg, and two new cards.
    pack = info_of(match.state.game.packs[0]).number
    worlds = [world[pack] for world in sampled_worlds(match.observe(0), 60)]
    drawn_is_light = match.state.game.packs[0][1].weight == 1
    assert {str(cards[0]) for cards in worlds} == {"1 kg"}
    assert {cards[1].weight for cards in worlds} == ({1} if drawn_is_light else {2, 3, 4})
    assert {cards[2].weight for cards in worlds} == {1, 2, 3, 4}


def test_the_table_shows_positions_and_clues():
    match = after("call 2 2", "call 1 1", "call 2 4")
    assert badges(match, 1, 1) == ["#1 / 2", "#2 / 1 or 3", "#3 / 4"]
    assert badges(match, None, 0) == ["#1 / 1", "#2 / not 1", "#3 / 1"]
    assert badges(match, 0, 1)[0] == "#1 / 2"
    match.play(1, "drop 2")
    assert badges(match, 1, 1) == ["#1 / 2", "#2 / 4", "#3"]
    lines = SceneText(match.observe(1).scene()).lines(1, full=False)
    assert "?? (#2, 4)" in " ".join(lines)


def test_a_player_picks_from_their_own_pile_by_position():
    panels = [part for part in after().observe(0).scene().parts if isinstance(part, Panel)]
    rows = [panel.parts[0] for panel in panels]
    assert [(row.verb, row.by_position) for row in rows] == [("load, drop", True), ("", False)]


@pytest.mark.parametrize("mixing", ["fumble", "palm"])
def test_clues_are_lost_when_the_cards_may_have_been_mixed(mixing):
    match = kibitz.new_match(LOOKOUTS, 3, 1)
    match.play(0, "clue 2 5")
    row = match.observe(1).view.game.hats[1]
    assert all(len(each) == 2 for each in kibitz.scene.Row("", row).badges)
    match.play(1, mixing)
    row = match.observe(1).view.game.hats[1]
    assert kibitz.scene.Row("", row).badges == (("#1",), ("#2",), ("#3",))


@pytest.mark.parametrize(
    ("wanted", "words"),
    [
        (lambda card: card.suit == "hearts", ("hearts",)),
        (lambda card: card.suit != "clubs" and card.rank == 3, ("3", "not clubs")),
        (lambda card: card.name != "QS", ("not QS",)),
    ],
)
def test_a_clue_is_put_in_few_words(wanted, words):
    possible = frozenset(filter(wanted, STANDARD_DECK))
    assert clue_words(Clue(possible, frozenset(STANDARD_DECK) - possible)) == words


def test_a_clue_names_its_attribute_if_there_are_two_numbers():
    cheap, dear = (kibitz.Card(f"Hut {cost}", cost=cost, points=1) for cost in (1, 2))
    assert clue_words(Clue(frozenset([dear]), frozenset([cheap]))) == ("cost 2",)


@pytest.mark.parametrize(("move", "shown"), [("call 2 2", "own"), ("load 1", "secret")])
def test_undo_knows_whose_secret_a_move_used(move, shown):
    match = after()
    judge = disclosure_test(match.state, SEATS[0])
    match.play(0, move)
    assert judge(match.state.moves[-1][1]) == shown


def test_a_seat_may_know_every_team_but_its_own(tmp_path):
    game = changed(tmp_path, LOOKOUTS, ', seen_by="team"', "")
    game = changed(tmp_path, game, '(seen_by="team")', "()")
    game = changed(tmp_path, game, 'teams="side"', 'teams="brow"')
    match = kibitz.new_match(game, 3, 1)
    assert match.observe(1).teams == tuple(
        None if seat == 1 else str(brow) for seat, brow in enumerate(match.position()["brow"])
    )


def test_an_agent_sees_the_same_whatever_it_holds_itself():
    def rows(own):
        match = kibitz.new_match(BALLOON_POST, 2, 1, position={"packs": [own, "2kg 2kg 2kg"]})
        encoder = ObservationEncoder(match.config.spec, 2, ActionEncoder(match.config.spec, 2))
        return [encoder.encode(match.observe(s), (), ()).tolist() for s in (0, 1)]

    one, other = rows("4kg 1kg 3kg"), rows("1kg 4kg 3kg")
    assert one[0] == other[0]
    assert one[1] != other[1]


SIDE = 'return "sun" if seat < 2 < self.players or seat == 0 else "moon"'


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ('seen_by="team"', 'seen_by="friends"', '`seen_by` is "owner", "team" or "others"'),
        (', teams="side"', "", '`hands` is seen by teams, so add teams="side"'),
        ('teams="side"', 'teams="code"', "those come from `code`, which is a field"),
        (SIDE, "return self.turns % 2", "reads the field `turns`"),
        (SIDE, "return len(self.hands[seat])", "reads the field `hands`"),
        (SIDE, "try: return self.code[seat]\n        except: return 1", "reads the field `code`"),
        ("@move(card=hands)", "@move(card=hats)", r"can't see their own `hats`.*position: int"),
        (
            "@move(card=hands)",
            "def red(self, seat): return self.masks[seat].where(hue='red')\n    @move(card=red)",
            "can't see their own `masks`",
        ),
    ],
)
def test_what_would_leak_is_refused_with_its_line(tmp_path, old, new, why):
    with pytest.raises(kibitz.KibitzError, match=rf"changed\.py.*\d+.*{why}"):
        kibitz.new_match(changed(tmp_path, LOOKOUTS, old, new), 3, 1)


DOFF = "        self.points[seat] += hat.rank\n"
CLUE = "        self.hats[other].show_which("


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (DOFF, DOFF + "        self.say(f'{self.hats[seat][0]}')\n", "gives away the"),
        (DOFF, DOFF + "        self.tell(seat, f'{self.hats[seat][0]}')\n", "gives away the"),
        (
            CLUE,
            "        if self.hats[seat][0].rank < 5: raise IllegalMove('no')\n" + CLUE,
            "depends on cards that they can't see",
        ),
        (
            "self.ask(self.left_of(seat))",
            "self.points[seat] += self.brow[seat]\n"
            "            self.brow[self.left_of(seat)] = n = self.roll_die()\n"
            "            self.ask(self.left_of(seat), prompt=f'You wear {n}.')",
            "gives away the secret `brow`",
        ),
    ],
)
def test_check_finds_what_tells_a_player_their_own_secret(tmp_path, old, new, why):
    checks = Checker(find_game(changed(tmp_path, LOOKOUTS, old, new)), 3, None)
    with pytest.raises(Fault, match=why):
        checks.inspect_steps(checks.play_random_games())


@pytest.mark.exhaustive
def test_check_lets_a_player_be_told_what_they_see(tmp_path):
    told = "        self.tell(seat, f'{self.hats[self.left_of(seat)][0]}')\n"
    game = changed(tmp_path, LOOKOUTS, DOFF, DOFF + told)
    checks = Checker(find_game(game), 3, None)
    checks.inspect_steps(checks.play_random_games())
    assert checks.report.passed[-1] == "No secret was given away."
