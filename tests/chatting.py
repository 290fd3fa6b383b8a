"""Chat services for tests: a fake one in memory, and real IRC servers with scripted users."""

import asyncio
import contextlib
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import threading

from hosts import new_host
from kibitz.chat.commands.dispatcher import Dispatcher
from kibitz.chat.service import NO_COMMAND, Command, SendRefused
from kibitz.chat.service import Person as Speaker
from serving import eventually
from support import ALLOTMENT, SMUGGLERS, TOWPATH, skip_for_lack_of

NGIRCD = """
[Global]
Name = irc.test.invalid
Info = test
Listen = 127.0.0.1
Ports = {port}
MotdPhrase = test
AdminInfo1 = test
AdminInfo2 = test
AdminEMail = test
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 30
MaxPenaltyTime = 0
[Options]
DNS = no
Ident = no
PAM = no
"""
INSPIRCD = """
<server name="irc.test.invalid" description="test" id="001" network="test">
<admin name="test" nick="test" email="test">
<path datadir="{folder}" logdir="{folder}" runtimedir="{folder}">
<bind address="127.0.0.1" port="{port}" type="clients">
<bind address="127.0.0.1" port="{tls_port}" type="clients" sslprofile="tls">
<bind address="127.0.0.1" port="{link_port}" type="servers">
<connect allow="*" localmax="99" globalmax="99" resolvehostnames="no" useident="no"
         threshold="1000" commandrate="1000000">
<dns server="127.0.0.1">
<module name="cap"><module name="ircv3"><module name="ircv3_accounttag"><module name="sasl">
<module name="services_account"><module name="spanningtree"><module name="ssl_gnutls">
<module name="svshold"><module name="callerid"><module name="chanfilter">
<sslprofile name="tls" provider="gnutls" certfile="{folder}/cert.pem" keyfile="{folder}/key.pem"
            hash="sha256" requestclientcert="no">
<sasl target="services.test.invalid" requiressl="no">
<uline server="services.test.invalid">
<link name="services.test.invalid" ipaddr="127.0.0.1" port="{link_port}" allowmask="127.0.0.1"
      sendpass="link" recvpass="link">
"""
ATHEME = """
loadmodule "modules/protocol/inspircd"; loadmodule "modules/backend/opensex";
loadmodule "modules/crypto/pbkdf2v2"; loadmodule "modules/nickserv/main";
loadmodule "modules/nickserv/register"; loadmodule "modules/nickserv/identify";
loadmodule "modules/nickserv/enforce"; loadmodule "modules/nickserv/logout";
loadmodule "modules/saslserv/main"; loadmodule "modules/saslserv/plain";
serverinfo {{ name = "services.test.invalid"; desc = "test"; numeric = "00A"; recontime = 1;
  netname = "test"; hidehostsuffix = "test"; adminname = "test"; adminemail = "a@test.invalid";
  registeremail = "a@test.invalid"; auth = none; casemapping = rfc1459; maxlogins = 9;
  maxusers = 99; }};
uplink "irc.test.invalid" {{ host = "127.0.0.1"; password = "link"; port = {link_port}; }};
nickserv {{ nick = "NickServ"; user = "n"; host = "test.invalid"; real = "n"; }};
saslserv {{ nick = "SaslServ"; user = "s"; host = "test.invalid"; real = "s"; }};
general {{ flood_msgs = 0; }};
"""


class Room:
    """A fake chat service with a game master. It records what is sent, in public and in private."""

    name, prefix, pushes_secrets, has_code_blocks = "test", "!", True, False

    def __init__(self, folder):
        self.host = new_host(folder, SMUGGLERS, ALLOTMENT, TOWPATH)
        self.dispatcher = Dispatcher(self.host, self, clock=600, site="http://site")
        self.public, self.private, self.gone = [], {}, set()
        self.muted = None  # why the channels refuse messages
        self.dispatcher.channels.reachability.set_online(True)

    def serves(self, channel):
        return True

    def is_present(self, person):
        return person not in self.gone

    def split_messages(self, channel, lines):
        return list(lines)

    async def post(self, channel, message, stage):
        if self.muted:
            raise SendRefused(self.muted)
        self.public.append(message)

    async def send_private(self, person, channel, lines):
        if self.is_present(person):
            self.private.setdefault(person, []).extend(lines)
        return self.is_present(person)

    async def say(self, name, line, channel="#c", is_public=True, **more):
        command, _, text = line[1:].partition(" ") if line[0] == "!" else (NO_COMMAND, "", line)
        said = Command(Speaker(name, name), channel, command, text, is_public, **more)
        reply = await self.dispatcher.handle(said)
        await reply.mark_delivered()
        return reply

    async def move(self, name, text):
        return await self.say(name, f"!move {text}", None, is_public=False)

    async def start(self, new, *lines):
        for name, line in [("ann", f"!new {new}"), *lines, ("ann", "!start")]:
            assert (reply := await self.say(name, line)).announce, reply

    async def until(self, pattern, name=None):
        while not (
            found := re.search(
                pattern, " ".join(self.private.get(name, []) if name else self.public)
            )
        ):
            await asyncio.sleep(0.01)
        return found


@contextlib.asynccontextmanager
async def opened(folder):
    room = Room(folder)
    async with room.host.running(), room.dispatcher.channels.running(), asyncio.timeout(90):
        yield room


def program(name):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
    return found or skip_for_lack_of(f"{name} on the PATH (on Debian, `apt install {name}`)")


def free_ports(count):
    with contextlib.ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


class Daemon:
    def __init__(self, log, *command, **environment):
        self._log, self._command, self._environment = log, list(map(str, command)), environment
        self.start()

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("a") as log:
            environment = os.environ | self._environment
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, env=environment)

    def kill(self):
        self.process.kill()
        self.process.wait()


class Network:
    """An IRC server on loopback: ngIRCd, or InspIRCd with Atheme if accounts or TLS are needed."""

    def __init__(self, folder, accounts=False):
        self.folder, self._daemons, self._people = folder, [], []
        self.port, self.tls_port, link_port = free_ports(3)
        self._values = {"folder": folder, "port": self.port, "tls_port": self.tls_port}
        self._values["link_port"] = link_port
        self._accounts = accounts

    def __enter__(self):
        try:
            self._start_inspircd() if self._accounts else self._start_ngircd()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for each in self._people:
            each.hang_up()
        for daemon in self._daemons:
            daemon.kill()

    def _daemon(self, name, *command, **environment):
        self._daemons.append(Daemon(self.folder / f"{name}.log", *command, **environment))
        return self._daemons[-1]

    def _config(self, name, text):
        (path := self.folder / name).write_text(text.format(**self._values))
        return path

    def _start_ngircd(self):
        config = self._config("ngircd.conf", NGIRCD)
        self.server = self._daemon("ngircd", program("ngircd"), "--nodaemon", "--config", config)

    def _start_inspircd(self):
        subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-days", "2"]
        files = ["-keyout", self.folder / "key.pem", "-out", self.folder / "cert.pem"]
        make = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
        subprocess.run([*make, *subject, *files], check=True, capture_output=True)
        flags = ["--nofork", "--nopid", "--runasroot", "--config"]
        config = self._config("inspircd.conf", INSPIRCD)
        self.server = self._daemon("inspircd", program("inspircd"), *flags, config)
        probe = self.person("probe")
        files = ["-c", self._config("atheme.conf", ATHEME), "-D", self.folder]
        files += ["-l", self.folder / "services.log", "-p", self.folder / "atheme.pid"]
        self._daemon("atheme", program("atheme-services"), "-n", *files)
        eventually(lambda: "NickServ" in probe.ask("ISON NickServ", " 303 "))

    def person(self, nick, *channels):
        self._people.append(Person(self.port, nick, channels))
        return self._people[-1]

    def bot(self, *flags, nick="UN", tls=False, **environment):
        where = ["--port", self.tls_port] if tls else ["--port", self.port, "--no-tls"]
        command = [sys.executable, "-m", "kibitz", "irc", "--server", "127.0.0.1", *where]
        command += ["--nick", nick, "--database", f"sqlite:///{self.folder}/tables.db"]
        return self._daemon("kibitz", *command, "--rate", "50", *flags, **environment)


class Person:
    """An IRC user on a raw socket.

    All of them have the same user name and host, so the bot can't tell them apart by those.
    """

    def __init__(self, port, nick, channels):
        def connected():
            with contextlib.suppress(ConnectionRefusedError):
                return socket.create_connection(("127.0.0.1", port))

        self.nick, self.raw, self._socket = nick, [], eventually(connected)
        self._read = {}
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask(f"NICK {nick}\r\nUSER same 0 * :same", " 001 ")
        for channel in channels:
            self.ask(f"JOIN {channel}", " 366 ")

    def _listen(self):
        with contextlib.suppress(OSError, ValueError, ssl.SSLError):
            for line in self._socket.makefile("rb"):
                self.raw.append(line)
                if line.startswith(b"PING"):
                    self._socket.sendall(b"PONG" + line[4:])

    def send(self, line):
        self._socket.sendall(f"{line}\r\n".encode())

    def ask(self, line, answer):
        start = len(self.raw)
        self.send(line)
        return eventually(lambda: [r for r in self.raw[start:] if answer.encode() in r])[0].decode()

    def say(self, target, text):
        self.send(f"PRIVMSG {target} :{text}")

    def become(self, nick):
        self.ask(f"NICK {nick}", " NICK ")
        self.nick = nick

    def hang_up(self):
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def heard(self, where=None):
        """Every line that the bot has sent to the channel `where`, or by default in private."""
        said = (
            re.match(r":(?:UN_*|Guest\d+)!\S+ PRIVMSG (\S+) :?(.*)\r", line.decode())
            for line in self.raw
        )
        return [m[2] for m in said if m and (m[1] == where if where else m[1][0] != "#")]

    def fresh(self, where=None):
        """The lines that the bot has sent since the last call."""
        lines, start = self.heard(where), self._read.get(where, 0)
        self._read[where] = len(lines)
        return lines[start:]

    def until(self, pattern, where=None):
        """Waits until the bot's unread lines match the pattern, and returns the match."""
        lines = []

        def found():
            lines.extend(self.fresh(where))
            return re.search(pattern, " ".join(lines))

        try:
            return eventually(found)
        except AssertionError:
            raise AssertionError(f"{self.nick} never heard {pattern!r} in {lines}") from None

    def wait_for_bot(self, channel):
        eventually(lambda: "UN" in self.ask(f"NAMES {channel}", " 353 "))


def start(people, new, channel="#games", bots=0):
    """Starts a game on IRC with the command `new`, and returns each player's recovery code."""
    first, *others = people
    first.wait_for_bot(channel)
    for person, line in [(first, new), *((other, "!join") for other in others)]:
        person.say(channel, line)
        first.until("Next: !join", channel)
    for _ in range(bots):
        first.say(channel, "!bot random")
    first.say(channel, "!START")
    return [person.until(r"!back (\w+)")[1] for person in people]
