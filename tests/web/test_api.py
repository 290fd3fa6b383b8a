"""The public routes, as a program uses them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import kibitz
from kibitz.engine.loader.registry import built_in_names
from serving import Table, eventually

SHORT = {
    "bailout": {"max_rounds": 2},
    "bidwar-blackjack": {"hands": 2},
    "christmas-shop-assistant": {"rounds": 2},
    "nuke-nations": {"turns": 2},
    "one-mans-trash": {"max_turns": 3},
}


@pytest.fixture
def bidding(server):
    """Three people, who each owe a sealed bid."""
    return server.table("bidwar-blackjack", 3, options={"hands": 2})


def refused(response):
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("game", built_in_names())
def test_a_game_is_played_to_a_record_that_replays(server, game):
    table = server.table(game, 3, options=SHORT[game])
    assert refused(table.ask("GET", "/record")) == (409, "not-now")
    view, record = table.play_on(), table.record()
    match = kibitz.replay(record)
    assert match.result.to_json() == view["result"]
    assert (match.moves_made, view["to_act"]) == (view["moves_made"], [])
    assert [seat["name"] for seat in record["seats"]] == ["Ann", "Bo", "Cy"]
    assert table.view(1, log_from=0)["log"] == match.observe(1).log
    assert record["generator"] == kibitz.new_match(game).record()["generator"]
    assert int(record["seed"]) > 2**90
    assert refused(table.move(0, "pass")) == (409, "not-now")


def test_play_starts_when_the_last_seat_is_taken(server):
    table = server.table("one-mans-trash", 3, people=2)
    view = table.view(0)
    assert (view["to_act"], view["legal_moves"], view["scene"], view["log"]) == ([], [], None, [])
    assert "last seat" in table.move(0, "buy").json()["detail"]
    assert table.join("Cy") == 2
    assert table.view(0)["legal_moves"] == ["buy", "spree", "hunt"]
    assert table.view(1)["legal_moves"] == table.view()["legal_moves"] == []
    assert refused(table.ask("POST", "/seats", json={"name": "Di"})) == (409, "not-now")


def test_a_rush_for_seats_gives_each_to_one_person(server):
    table = server.table("bailout", 4, people=0)
    with ThreadPoolExecutor(10) as pool:
        rush = pool.map(lambda _: table.ask("POST", "/seats", json={"name": "Ann"}), range(10))
    assert sorted(answer.json()["seat"] for answer in rush if answer.is_success) == [0, 1, 2, 3]
    names = [occupant["name"] for occupant in table.view()["seats"]]
    assert names == ["Ann", "Ann (2)", "Ann (3)", "Ann (4)"]


def test_simultaneous_moves_all_count(server):
    for _ in range(5):
        table = server.table("bidwar-blackjack", 6)
        decision = table.view()["decision"]
        with ThreadPoolExecutor(6) as pool:
            sent = [pool.submit(table.move, s, f"bet {2 + s}", decision=decision) for s in range(6)]
        assert [answer.result().status_code for answer in sent] == [200] * 6
        view = table.view()
        assert view["moves_made"] == 6
        assert view["log"][1:] == [f"Player {seat + 1} bet {2 + seat}." for seat in range(6)]


def test_of_one_seats_rival_moves_only_one_is_played(bidding):
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda amount: bidding.move(0, f"bet {amount}"), range(2, 10)))
    (winner,) = [amount for amount, answer in enumerate(answers, start=2) if answer.is_success]
    assert bidding.view(0)["sealed_move"] == f"bet {winner}"


def test_a_repeated_request_changes_nothing(bidding):
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda _: bidding.move(0, "bet 2", request_id="a"), range(4))
    assert sorted(answer.json()["repeated"] for answer in answers) == [False, True, True, True]
    assert bidding.move(1, "bet 3", request_id="a").json() == {"repeated": False}
    bidding.move(2, "bet 4")
    before = bidding.view(0)
    assert "stand" in before["legal_moves"]
    assert bidding.move(0, "stand", request_id="a", decision=1).json() == {"repeated": True}
    assert bidding.view(0) == before
    bidding.play_on()
    assert bidding.move(0, "bet 2", request_id="a").is_success


def test_a_refused_request_is_not_spent(bidding):
    answer = bidding.move(0, "bet 99", request_id=7)
    assert refused(answer) == (422, "illegal-move")
    assert "from 2 to 10" in answer.json()["detail"]
    assert bidding.move(0, "bet 9", request_id=7).json() == {"repeated": False}


def test_a_late_move_is_refused_though_it_would_be_legal(bidding):
    first = bidding.view()["decision"]
    for seat in range(3):
        assert bidding.move(seat, "bet 5", decision=first).is_success  # a tie: they bid again
    assert "bet 5" in bidding.view(0)["legal_moves"]
    assert refused(bidding.move(0, "bet 5", decision=first)) == (409, "stale")
    assert bidding.move(0, "bet 6").is_success
    assert refused(bidding.ask("DELETE", f"/moves?decision={first}", 0)) == (409, "stale")


def test_a_sealed_move_is_taken_back_until_the_last_is_in(bidding):
    before = bidding.view(0)
    assert bidding.ask("DELETE", "/moves", 0).is_client_error
    bidding.move(0, "bet 9", request_id="a")
    assert bidding.view()["moves_made"] == 1
    assert bidding.ask("DELETE", "/moves", 0).is_success
    assert bidding.move(0, "bet 9", request_id="a").is_success
    assert bidding.view(0) == before
    for seat in range(3):
        bidding.move(seat, f"bet {2 + seat}")
    assert bidding.ask("DELETE", "/moves", 2).is_client_error
    bidding.play_on()
    assert [made["move"] for made in bidding.record()["moves"][:3]] == ["bet 2", "bet 3", "bet 4"]


def test_a_move_is_read_as_people_type_it(server):
    table = server.table(" BAILOUT! ", 2, options={"Max rounds": "1"})
    assert table.move(table.view()["to_act"][0], "Bail\u00a0 BOARD").is_success
    table.play_on()
    assert table.record()["moves"][0]["move"] == "bailout Boardwalk"


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "Basic YQ==", "", "another table's"])
def test_a_wrong_token_is_a_401(server, bidding, header):
    if header == "another table's":
        header = f"Bearer {server.table('bailout', 2).tokens[0]}"
    url, headers = f"/api/tables/{bidding.id}", {"Authorization": header}
    move = {"move": "fold", "request_id": "a"}
    for answer in (
        server.http.get(url, headers=headers),
        server.http.post(f"{url}/moves", headers=headers, json=move),
        server.http.post(f"{url}/moves", json=move),
        server.http.delete(f"{url}/moves", headers=headers),
    ):
        assert refused(answer) == (401, "wrong-token")
    assert bidding.view()["moves_made"] == 0


@pytest.mark.parametrize("table_id", ["a" * 16, "1", "%00", "' OR 1=1"])
def test_an_unknown_table_is_a_404(server, table_id):
    assert refused(Table(server, table_id).ask("GET", "")) == (404, "no-such-table")


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ({"game": "balout"}, "Did you mean bailout?"),
        ({"game": "bailout", "players": 9}, "2 to 8 players"),
        ({"game": "bailout", "players": 0}, "2 to 8 players"),
        ({"game": "bailout", "players": True}, "'players'"),
        ({"game": "bailout", "options": {"bank": 5}}, "from 8,000"),
        ({"game": "bailout", "options": {"bank": [1]}}, "from 8,000"),
        ({"game": "bailout", "options": {"Boardwalk.price": 1}}, "can't change a card"),
        ({"game": "bailout", "seed": 1}, "'seed'"),
        ({"game": "bailout", "bots": ["easy", "easy"]}, "at least one"),
        ({"game": "bailout", "players": 3, "bots": [None, "easy"]}, "3 items"),
        ({"game": "bailout", "bots": [None, "genius"]}, "no bot 'genius'"),
        ({"game": "bailout", "bots": [None, "search:100001"]}, "at most 100,000"),
        ({"game": "bailout", "clock": 0}, "from 1 to"),
        ({"game": "bailout", "pace": 11}, "from 0 to 10"),
        ({}, "'game'"),
        ([], "JSON object"),
    ],
)
def test_a_bad_table_is_refused_with_the_cause(server, body, why):
    answer = server.http.post("/api/tables", json=body)
    assert answer.status_code == 400
    assert why in answer.json()["detail"]


def test_a_request_never_names_a_file(server, tmp_path):
    ran = tmp_path / "ran"
    (path := tmp_path / "hearts.py").write_text(f"open({str(ran)!r}, 'w')")
    for game in (str(path), "./hearts.py", "../hearts.py", "other.py", "os"):
        assert server.http.post("/api/tables", json={"game": game}).status_code == 400
    assert not ran.exists()
    assert server.table("hearts", 4).view()["game"] == "hearts.py"
    assert "hearts.py" in [game["name"] for game in server.http.get("/api/games").json()]


def test_search_bots_take_their_turns(server):
    options = SHORT["christmas-shop-assistant"]
    table = server.table(
        "christmas-shop-assistant", 3, bots=["easy", None, "random"], pace=0, options=options
    )
    assert table.play_on()["moves_made"] == 6
    assert [seat["bot"] for seat in table.record()["seats"]] == ["easy", None, "random"]


def test_a_socket_is_sent_each_change_with_only_its_new_lines(bidding):
    with bidding.socket() as socket:
        socket.send(bidding.hello(0))
        first = json.loads(socket.recv(60))
        assert (first["seat"], first["log"]) == (0, ["Hand 1 was dealt."])
        assert [occupant["online"] for occupant in bidding.view()["seats"]] == [True, False, False]
        for seat in range(3):
            bidding.move(seat, f"bet {2 + seat}")
            view = json.loads(socket.recv(60))
            assert view["moves_made"] == seat + 1
        assert (view["log_from"], len(view["log"])) == (1, 3)
    eventually(lambda: not bidding.view()["seats"][0]["online"])


@pytest.mark.parametrize(
    ("hello", "code"),
    [('{"token": "x"}', "wrong-token"), ("nonsense", "bad-request"), (b"\xff", "bad-request")],
)
def test_a_socket_with_a_bad_greeting_is_told_why(bidding, hello, code):
    with bidding.socket() as socket:
        socket.send(hello)
        assert json.loads(socket.recv(60))["error"]["code"] == code


@pytest.mark.parametrize("where", ["move", "scene", "range"])
def test_failing_rules_halt_their_own_table_alone(server, bidding, where):
    table = server.table("faulty", 2)
    answer = table.move(0, f"fail {where}")
    view = table.view(1)
    assert (view["status"], view["to_act"], view["legal_moves"]) == ("halted", [], [])
    assert "failed at faulty.py, line " in view["trouble"]
    assert "top card" not in answer.text + json.dumps(view)
    assert table.move(1, "step 1").json()["detail"] == view["trouble"]
    assert f"Table {table.id} has stopped. faulty.py, line " in server.log
    assert bidding.play_on()["result"]
