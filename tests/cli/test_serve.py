"""`kibitz serve`: how it starts, and how it fails to."""

import socket
from types import SimpleNamespace

import pytest

from kibitz.web import addresses, server


@pytest.fixture
def started(monkeypatch):
    """Everything up to serving. Gives the addresses that were asked for, and those opened."""
    seen, create = SimpleNamespace(bound=[], opened=[]), socket.create_server

    def on_any_port(address, **more):
        seen.bound.append(address)
        return create(("127.0.0.1", 0), **more)

    def at_once(target, args, daemon):
        return SimpleNamespace(start=lambda: target(*args))

    monkeypatch.setattr(addresses.socket, "create_server", on_any_port)
    monkeypatch.setattr(server, "new_server", lambda *_: SimpleNamespace(run=len))
    monkeypatch.setattr("kibitz.cli.serve.threading", SimpleNamespace(Thread=at_once))
    monkeypatch.setattr("webbrowser.open", seen.opened.append)
    monkeypatch.setenv("DISPLAY", ":0")
    return seen


def test_kibitz_alone_opens_a_browser_on_loopback(kibitz_, started, tmp_path):
    code, out, _ = kibitz_("")
    assert (code, started.bound) == (0, [("127.0.0.1", 8642)])
    assert out.startswith(f"Kibitz is at {started.opened[0]}\n")
    assert (tmp_path / "data/kibitz/tables.db").exists()


def test_no_browser_opens_none(kibitz_, started):
    assert (kibitz_("serve --no-browser").code, started.opened) == (0, [])


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        ("--port 70000", "0 to 65535"),
        ("missing.py", "Can't read the game file"),
        ("--database notes.txt", "not a database"),
        ("--database sqlite:////", "unable to open"),
        ("--database nosuch://ann:secret@/db", "nosuch"),
        ("--database ::::", "such as sqlite:///tables.db"),
        ("--url games.example", "such as https://"),
    ],
)
def test_a_bad_start_is_one_line(kibitz_, started, tmp_path, flags, why):
    (tmp_path / "notes.txt").write_text("Keep me. " * 100)
    code, _, err = kibitz_(f"serve {flags}")
    assert (code, err.count("\n")) == (2, 1)
    assert why in err
    assert "secret" not in err
    assert (tmp_path / "notes.txt").read_text() == "Keep me. " * 100


def test_a_port_in_use_is_named(kibitz_):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = kibitz_(f"serve --no-browser --port {taken.getsockname()[1]}")
    assert (code, "the port is in use" in err) == (2, True)


def test_friends_are_given_the_home_networks_address(monkeypatch):
    ips = ["127.0.0.1", "172.17.0.1", "169.254.1.1", "192.168.1.5"]
    cards = [SimpleNamespace(ips=[SimpleNamespace(ip=ip, is_IPv4=True)]) for ip in ips]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: cards)
    assert addresses._network_address() == "192.168.1.5"
