"""Cards are drawn from their designs, and can be enlarged without being played."""

import pytest
from playwright.sync_api import expect

from card_art import write_gallery
from serving import Server

# Whether each piece of text lies inside the card.
IS_INSIDE = """card => [...card.querySelectorAll("text")].every((text) => {
  const [inner, outer] = [text.getBoundingClientRect(), card.getBoundingClientRect()];
  return inner.left > outer.left && inner.right < outer.right && inner.bottom < outer.bottom;
})"""


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    with Server(folder, write_gallery(folder, cards=30)) as running:
        yield running


def test_a_card_is_drawn_whole_where_there_is_room_and_compact_elsewhere(gallery, person):
    ann = person(gallery).sit(gallery.table("gallery", 2), 0)
    slot = ann.page.locator("[data-card='Imp 1']")
    whole, compact = slot.locator(".whole"), slot.locator(".custom")
    expect(whole.locator("image[href^='data:image/webp']")).to_be_visible()
    expect(whole.locator(".line-icon")).to_have_count(12)
    expect(whole).to_contain_text("<b>lose</b>")
    assert whole.evaluate(IS_INSIDE)
    expect(compact).to_be_hidden()
    expect(slot.locator(".unseen")).to_contain_text("Play Imp 1, cost 2. Upkeep: pay 2 coin or")
    ann.page.set_viewport_size({"width": 320, "height": 480})
    expect(compact.locator(".art image[href]")).to_be_visible()
    expect(compact.locator(".cost")).to_have_text("2")
    expect(whole).to_be_hidden()


def test_neither_a_back_nor_a_request_gives_a_card_away(gallery, person):
    table, asked = gallery.table("gallery", 2), []
    for seat in (1, 0):
        player, urls = person(gallery), []
        player.page.on("request", lambda request, urls=urls: urls.append(request.url))
        with player.page.expect_response("**/card-pictures/1?*"):
            player.sit(table, seat)
        asked.append([url for url in urls if "pictures/" in url])
    assert asked[0] == asked[1]
    assert len(asked[0]) == 2
    # The rival's hidden card is an omen, but only the pile of omens shows their back.
    expect(player.page.locator(".panels .back")).to_have_text(["Gallery"])
    expect(player.page.locator(".middle .back")).to_have_text("Omen")


def test_a_held_finger_enlarges_a_card_and_a_tap_still_plays_it(gallery, person):
    table = gallery.table("gallery", 2)
    ann = person(gallery, phone=True).sit(table, 0)
    ann.wait_to_move()
    slot, enlarged = ann.page.locator("[data-card='Imp 0']"), ann.page.locator(".enlarged")
    box, touch = slot.bounding_box(), ann.context.new_cdp_session(ann.page)
    finger = {"x": box["x"] + 20, "y": box["y"] + 20}
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(enlarged.locator(".card")).to_contain_text("Bite.")
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert enlarged.locator(".card").bounding_box()["width"] > 300
    ann.press("Next card")
    expect(enlarged.locator(".card")).to_contain_text("Imp 1")
    enlarged.locator(".card").tap()
    expect(enlarged).to_be_hidden()
    expect(ann.page.locator(".slot.chosen")).to_have_count(0)
    ann.play("Play Imp 0")
    expect(ann.page.get_by_text("Imp 0 was played").first).to_be_attached()


def test_the_keyboard_enlarges_a_card_and_gets_its_place_back(gallery, person):
    ann = person(gallery).sit(gallery.table("gallery", 2), 0)
    ann.wait_to_move()
    slot, keys = ann.page.locator("[data-card='Imp 1']"), ann.page.keyboard
    slot.focus()
    keys.press("z")
    expect(ann.page.locator(".enlarged [role=status]")).to_contain_text("Imp 1, cost 2.")
    keys.press("ArrowLeft")
    expect(ann.page.locator(".enlarged [role=status]")).to_have_text("Imp 0, cost 2. Bite.")
    keys.press("Escape")
    expect(slot).to_be_focused()
