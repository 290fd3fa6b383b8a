"""Where the server listens, and the names by which it may be reached."""

import errno
import ipaddress
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

import ifaddr

from kibitz.util.errors import KibitzError
from kibitz.util.text import quoted


@dataclass(frozen=True)
class Site:
    local: str  # A browser on this machine uses this address.
    shared: str | None  # Friends use this address, if they can reach one.
    loopback: bool

    def answers_to(self, host: str) -> bool:
        """On loopback, an unknown name means that a web page has pointed its own name at us."""
        name = _host_name(f"//{host}")
        if not self.loopback or name.rpartition(".")[2] == "localhost" or _ip(name):
            return True
        return bool(name) and name == _host_name(self.shared or "")

    def trusts(self, origin: str, host: str) -> bool:
        """Says whether a page from this origin is our own."""
        return origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}", self.shared)


def listen(host: str, port: int, public: str | None) -> tuple[socket.socket, Site]:
    host = host.strip().strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = "the port is in use. Is Kibitz running already? If not, choose another --port"
        else:
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise KibitzError(f"Can't listen on {quoted(host)}, port {port}: {cause}.") from None
    # Accepted sockets inherit this. Without it a reply's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    bound, port = listener.getsockname()[:2]
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        lan_address = _network_address()
        local = _url("::1" if address.version == 6 else "127.0.0.1", port)
        shared = public or (lan_address and _url(lan_address, port))
        return listener, Site(local, shared, loopback=False)
    local = _url(bound, port)
    shared = public or (None if address.is_loopback else local)
    return listener, Site(local, shared, address.is_loopback)


def _url(address: str, port: int) -> str:
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _ip(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _network_address() -> str | None:
    """Finds our LAN address. Home routers give out 192.168, and containers mostly 172."""
    found = (_ip(str(ip.ip)) for each in ifaddr.get_adapters() for ip in each.ips if ip.is_IPv4)
    usable = [str(ip) for ip in found if ip and not (ip.is_loopback or ip.is_link_local)]
    return min(usable, key=lambda ip: (ip[:8] != "192.168.", ip[:4] == "172."), default=None)
