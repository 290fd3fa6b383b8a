"""Chat says when its bots are still learning."""

from courses import Courses


def test_the_channel_and_a_hint_say_that_the_bots_are_learning(run, monkeypatch):
    Courses(monkeypatch)

    async def scenario(room):
        await room.start("bidwar-blackjack players=2")
        await room.until("The bots are still learning this game, and will soon play better.")
        reply = await room.say("ann", "!hint")
        assert not reply.public
        assert reply.private[-1].endswith("so they can't compare moves yet.")

    run(scenario)
