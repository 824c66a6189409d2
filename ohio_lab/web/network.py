"""The socket that the server listens on, and the addresses at which it is found."""

import errno
import socket
from ipaddress import IPv4Address
from typing import NamedTuple

import psutil

from ohio_lab.base.errors import InputError, whole_number

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
HTTP_PORT = 80  # which browsers leave out
# How the names start of the networks that only containers, virtual machines and tunnels are on.
VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vbox", "vmnet", "vmware", "tun", "utun")


class Listener(NamedTuple):
    socket: socket.socket
    addresses: list[str]  # the likeliest for a phone to reach comes first

    @property
    def origins(self) -> list[str]:
        return [f"http://{address}:{self.socket.getsockname()[1]}" for address in self.addresses]

    @property
    def hosts(self) -> set[str]:
        port, names = self.socket.getsockname()[1], {*self.addresses, LOOPBACK, "localhost"}
        return {f"{name}:{port}" for name in names} | (names if port == HTTP_PORT else set())


def lan_addresses() -> list[str]:
    """Return this computer's addresses, from the system's own list, with home networks first."""
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), not entry.address.startswith("192.168."), address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in is_up and entry.family == socket.AF_INET
        if not ((address := IPv4Address(entry.address)).is_loopback or address.is_link_local)
    ]
    if not found:
        raise InputError("This computer is on no network. Join the phones' Wi-Fi, and try again.")
    return [str(address) for *_, address in sorted(found)]


def listen(port: int, on_lan: bool) -> Listener:
    port = whole_number("port", port, 0, 65_535)
    addresses = lan_addresses() if on_lan else [LOOPBACK]
    try:
        opened = socket.create_server((EVERY_ADDRESS if on_lan else LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another table. "
                "Stop that program, or choose another port with --port."
            ) from None
        raise InputError(f"Cannot listen on port {port}: {error.strerror}.") from None
    opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # a move is sent at once
    return Listener(opened, addresses)
