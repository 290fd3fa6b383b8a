"""A hand that its owner can't see: its clues are shown and spoken, and its cards can be tapped."""

import re

from playwright.sync_api import expect

from serving import Server
from support import BALLOON_POST


def test_a_card_is_tapped_by_position_and_shows_its_clue(person, tmp_path):
    with Server(tmp_path, BALLOON_POST) as server:
        table = server.table("balloon-post", 2)
        ann, bo = (person(server, phone=True).sit(table, seat) for seat in (0, 1))
        ann.wait_to_move()
        ann.press("Drop…")
        ann.touch(ann.page.get_by_role("button", name="A hidden card (#2)"))
        expect(ann.page.locator("#preview")).to_contain_text("Drop 2")
        ann.check_page()
        ann.press("Confirm")
        bo.wait_to_move()
        table.move(1, "call 1 3").raise_for_status()
        expect(ann.page.get_by_role("img", name="A hidden card (#1, ")).to_be_visible()
        expect(bo.page.get_by_role("img", name=re.compile(r"kg.*\(#1, (not )?3\)"))).to_be_visible()
