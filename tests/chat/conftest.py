import asyncio

import pytest

from chatting import opened
from kibitz.chat import crier, gathering


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(crier, "_GATHER", 0)
    monkeypatch.setattr(gathering, "_PACE", 0)


@pytest.fixture
def run(tmp_path):
    def play(scenario):
        async def main():
            async with opened(tmp_path) as room:
                await scenario(room)

        asyncio.run(main())

    return play
