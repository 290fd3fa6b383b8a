"""Undo in the browser: asking, answering, and being told what was undone."""

from playwright.sync_api import expect

from serving import Server


def notice(player):
    return player.page.locator("[data-undo]")


def undo_button(player):
    return player.page.get_by_role("button", name="Undo", exact=True)


def after_a_tax_cut(server):
    """The table, the seat that has cut taxes, and the other."""
    table = server.table("bailout", 2)
    (mover,) = table.view()["to_act"]
    table.move(mover, "cut taxes").raise_for_status()
    return table, mover, 1 - mover


def test_a_friend_finds_the_request_after_a_restart_and_allows_it(person, tmp_path):
    with Server(tmp_path) as server:
        table, mover, other = after_a_tax_cut(server)
        name = table.view()["seats"][mover]["name"]
        asker, friend = (
            person(server).sit(table, mover),
            person(server, phone=True).sit(table, other),
        )
        friend.page.goto("about:blank")
        undo_button(asker).click()
        expect(notice(asker)).to_contain_text("You asked to undo “cut taxes”. Waiting for")
        server.kill()
        server.start()
        friend.page.goto("/")
        friend.press("Undo requested")
        expect(notice(friend)).to_contain_text(f"{name} asked to undo their last move. “{name} cut")
        expect(friend.button("Allow")).to_be_enabled()
        friend.check_page()
        assert notice(friend).bounding_box()["y"] >= friend.action_bar.bounding_box()["y"]
        friend.press("Close this notice")
        expect(notice(friend)).to_have_count(0)
        friend.touch(undo_button(friend))
        friend.press("Allow")
        expect(notice(friend)).to_contain_text(f"{name} undid their last move.")
        expect(notice(asker)).to_have_text("You undid “cut taxes”.")
        assert (table.view()["moves_made"], table.view()["to_act"]) == (0, [mover])


def test_a_request_is_withdrawn_and_then_declined_and_the_button_says_why_it_is_grey(
    server, person
):
    table, mover, other = after_a_tax_cut(server)
    asker, friend = person().sit(table, mover), person().sit(table, other)
    undo_button(asker).click()
    expect(friend.button("Decline")).to_be_visible()
    asker.press("Withdraw")
    expect(notice(friend)).to_have_count(0)
    expect(notice(asker)).to_have_count(0)
    undo_button(asker).click()
    friend.press("Decline")
    expect(notice(asker)).to_contain_text("declined the undo. The move stands.")
    expect(undo_button(asker)).to_be_disabled()
    undo_button(asker).click(force=True)
    expect(asker.page.locator("#toast")).to_contain_text("it was declined")
    assert table.view()["moves_made"] == 1


def test_against_bots_undo_is_at_once_and_says_what_it_undid(server, person):
    table = server.table("one-mans-trash", 3, bots=[None, "random", "random"], pace=0)
    table.move(0, "buy").raise_for_status()
    ann = person(phone=True).sit(table, 0)
    ann.touch(undo_button(ann))
    expect(notice(ann)).to_have_text("You undid “buy”.")
    assert table.view()["moves_made"] == 0
    expect(ann.action_bar).to_contain_text("You undid")
    ann.page.wait_for_function("() => Object.keys(localStorage).some(key => key.endsWith(' undo'))")
    ann.page.reload()
    ann.wait_to_move()
    assert notice(ann).count() == 0
