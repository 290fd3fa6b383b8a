import asyncio

import pytest

from chatting import Network, opened
from kibitz.chat import service
from kibitz.chat.commands import setup
from kibitz.chat.delivery import announcer


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(announcer, "_BATCH_SECONDS", 0)
    monkeypatch.setattr(setup, "_PACE", 0)
    monkeypatch.setattr(service, "_RETRY_SECONDS", (0.05,))


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as running:
        yield running
    assert "Traceback" not in (tmp_path / "kibitz.log").read_text()


@pytest.fixture
def network_with_accounts(tmp_path):
    with Network(tmp_path, accounts=True) as running:
        yield running
    assert "Traceback" not in (tmp_path / "kibitz.log").read_text()


@pytest.fixture
def run(tmp_path):
    """Runs a coroutine with a fake chat service. A second call is a restart on the same data."""

    def play(scenario):
        async def main():
            async with opened(tmp_path) as room:
                await scenario(room)

        asyncio.run(main())

    return play
