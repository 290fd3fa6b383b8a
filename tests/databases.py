"""SQLite and PostgreSQL databases that a test can query, break and crash."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import sqlalchemy as sa

from chatting import free_ports
from support import skip_for_lack_of


def postgres_program(name):
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    return found or skip_for_lack_of(f"{name} on the PATH (on Debian, `apt install postgresql`)")


class Cluster:
    """A real PostgreSQL server on loopback, with its data in a temporary folder."""

    def __init__(self):
        postgres_program("initdb")
        (self.port,) = free_ports(1)
        self._folder = Path(tempfile.mkdtemp())  # other users can't enter pytest's folders
        self._user = "nobody" if os.name == "posix" and os.getuid() == 0 else None
        if self._user:  # PostgreSQL refuses to run as root
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        self._run("initdb", "--auth=trust", "--username=kibitz", "-N", "--no-locale", "-Eutf8")
        with (self._folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"port={self.port}\nlisten_addresses='127.0.0.1'\n")
            settings.write("unix_socket_directories=''\n")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--log", self._folder / "log")

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        self._named("postgres").run(f"CREATE DATABASE {name}")
        return self._named(name)

    def _named(self, name):
        return Database(f"postgresql+psycopg://kibitz@127.0.0.1:{self.port}/{name}")

    def _run(self, name, *arguments):
        command = [postgres_program(name), "-D", self._folder / "data", *arguments]
        subprocess.run(
            command, check=True, stdout=subprocess.DEVNULL, user=self._user, cwd=self._folder
        )


class Database:
    def __init__(self, url):
        self.url, self.is_file = url, url.startswith("sqlite")

    def run(self, statement):
        engine = sa.create_engine(self.url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)
        with engine.connect() as connection:
            result = connection.exec_driver_sql(statement)
            return result.all() if result.returns_rows else None

    def break_writes(self):
        """Makes every write fail at its last statement, so that it has something to roll back."""
        if self.is_file:
            self.run("CREATE TRIGGER broken AFTER UPDATE ON kibitz_tables BEGIN SELECT f(); END")
        else:
            self.run(
                "ALTER TABLE kibitz_tables ADD CONSTRAINT broken CHECK (length / 0 = 1) NOT VALID"
            )

    def mend_writes(self):
        drop = "DROP TRIGGER" if self.is_file else "ALTER TABLE kibitz_tables DROP CONSTRAINT"
        self.run(f"{drop} broken")
