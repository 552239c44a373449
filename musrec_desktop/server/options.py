"""Where the server listens, and whom it answers."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple

import psutil

from musrec_desktop.core.settings import Setting
from musrec_desktop.library.database import Library

DEFAULT_PORT = 4040
_PRIVATE_NETWORKS = [
    ip_network(network)
    for network in (
        *("127.0.0.0/8", "::1/128"),  # this computer
        *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"),
        *("169.254.0.0/16", "fe80::/10"),  # link-local
        "100.64.0.0/10",  # VPNs such as Tailscale
    )
]
_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_VIRTUAL_INTERFACES = ("docker", "br-", "veth", "vEthernet", "virbr", "vmnet", "vboxnet")


class ServerOptions(NamedTuple):
    host: str = ""  # the address to listen on; empty for all of the computer's
    port: int = DEFAULT_PORT  # 0 for any free one
    allow_public: bool = False  # answer addresses that are not private too
    certificate: str = ""  # the path of a PEM file; with one, the server speaks TLS
    key: str = ""  # the path of the private key, unless the certificate's file holds it

    def addresses(self) -> list[str]:
        """The URLs to give an app, the likeliest first."""
        hosts = _own_addresses() if self.host in _EVERY_INTERFACE else [self.host]
        scheme = "https" if self.certificate else "http"
        return [f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}" for host in hosts]


def stored_options(library: Library) -> ServerOptions:
    """The options that were chosen in Settings."""
    return ServerOptions(**library.setting(Setting.SERVER, {}))


def is_private(address: str) -> bool:
    """Whether an IP address is of this computer, a home network or a VPN."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return any(parsed in network for network in _PRIVATE_NETWORKS)


def _own_addresses() -> list[str]:
    """This computer's IPv4 addresses on real networks, a home network's first."""
    states = psutil.net_if_stats()
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        if name in states and states[name].isup and not name.startswith(_VIRTUAL_INTERFACES)
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    ]
    found.sort(key=lambda address: (not is_private(address), not address.startswith("192.168.")))
    return found or ["127.0.0.1"]
