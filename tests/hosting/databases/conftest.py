import contextlib
import itertools

import pytest

from databases import Cluster, Database
from serving import Server


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as running:
        yield running


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.service)])
def database(request, tmp_path):
    if request.param == "sqlite":
        return Database(f"sqlite:///{tmp_path}/tables.db")
    return request.getfixturevalue("cluster").new_database()


@pytest.fixture
def serve(tmp_path):
    """Starts one more server on a database."""
    servers, numbers = [], itertools.count()
    with contextlib.ExitStack() as stack:

        def start(database, *arguments, **more):
            (folder := tmp_path / f"server {next(numbers)}").mkdir()
            servers.append(stack.enter_context(Server(folder, *arguments, on=database.url, **more)))
            return servers[-1]

        yield start
    assert not [server.log for server in servers if "Traceback" in server.log]
