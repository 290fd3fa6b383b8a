import pytest

from print_shop import Shop


@pytest.fixture
def shop(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Shop(tmp_path, capsys)
