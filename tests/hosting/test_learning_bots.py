"""Tables whose bots are still learning, and what a hint says."""

import asyncio

import pytest
from courses import PATIENCE, Courses

from hosts import new_host
from kibitz.bots.learn.play.decision import Appraisal
from kibitz.hosting.game.hints import compare
from kibitz.hosting.table import actions
from kibitz.hosting.table.journal import Settings


def test_a_table_plays_on_while_its_bot_learns_and_reopens_without_it(tmp_path, monkeypatch):
    courses = Courses(monkeypatch)

    async def until(host, table, wanted):
        """Looks only when the room tells its watchers of a change."""
        room = host.room(table)
        with room.subscribe(None) as changed:
            while not await room.with_cached_table(lambda state: wanted(state, room)):
                await changed.wait()
                changed.clear()

    async def play(host):
        async with host.running(web=True), asyncio.timeout(PATIENCE):
            bots, settings = [None, "strong"], Settings(pace=0)
            table = await host.open_table("bidwar-blackjack", bots=bots, settings=settings)
            assert await asyncio.to_thread(courses.begun) == (2, 1)
            _, token = await host.join(table, "Ann")
            await until(host, table, lambda state, room: state.moves and room.learning == [1])
            assert courses.used == [None]
            hint, _ = await host.hint(table, lambda _: 0)
            assert "still learning" in hint.note
            assert not hint.rated
            asyncio.get_running_loop().call_later(0.05, courses.end)
            await until(host, table, lambda _, room: not room.learning)
            while "a model" not in courses.used:
                await until(host, table, lambda state, _: state.to_act == (0,))
                move = await host.with_table(table, lambda state: str(state.view(0).moves[0]))
                await host.act(table, token, actions.play, move, str(len(courses.used)) + move)
            await until(host, table, lambda state, _: state.to_act == (0,))
            return table, await host.with_table(table, lambda state: state.record())

    async def reopen(host, table):
        async with host.running(web=True):
            return await host.with_table(table, lambda state: state.record())

    table, record = asyncio.run(play(new_host(tmp_path)))
    monkeypatch.setenv("KIBITZ_EFFORT", "0")
    assert asyncio.run(reopen(new_host(tmp_path), table)) == record


@pytest.mark.parametrize(
    ("figures", "note"),
    [
        ([(0.5, 0), (0.4, 0.01), (0.1, 0.01)], ""),
        ([(0.5, 0), (0.48, 0.02), (0.1, 0.01)], "The first 2 are too close to tell apart."),
        ([(0.5, 0), (0.499, 0), (0.1, 0.01)], "The first 2 are too close to tell apart."),
        ([(0.5, 0), (0.48, 0.001), (0.45, 0.1)], "These moves are too close to tell apart."),
    ],
)
def test_a_hint_says_which_moves_are_too_close_to_tell_apart(figures, note):
    appraisals = [Appraisal(move, *each) for move, each in zip("abc", figures, strict=True)]
    assert compare(appraisals, for_points=False).note == note


def test_a_hint_gives_chances_or_points():
    appraisals = [Appraisal("raise", 1.0, 0), Appraisal("call", 0.414, 0), Appraisal("fold", 0, 0)]
    assert compare(appraisals, for_points=False).lines() == [
        "Your chance of winning, as a strong bot sees it:",
        "  >99%  raise",
        "   41%  call",
        "   <1%  fold",
    ]
    appraisals = [Appraisal("raise", 12.34, 0), Appraisal("fold", -1, 0)]
    assert compare(appraisals, for_points=True).lines() == [
        "Your expected score, as a strong bot sees it:",
        "   12.3  raise",
        "  -1.00  fold",
    ]
