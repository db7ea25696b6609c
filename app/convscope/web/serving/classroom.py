"""What a starting server tells its user: where it is, and what to give a class."""

import io
import ipaddress
import socket
import sys

import httpx
import psutil
import segno

# The interfaces of containers, virtual machines and tunnels, which a student's phone cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "virtualbox", "vboxnet", "bridge",
            "tun", "utun", "tap", "wg", "tailscale", "zt")  # fmt: skip
_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def url_of(host: str, port: int) -> str:
    """As this computer reaches it."""
    host = _EVERYWHERE.get(host, host)
    return str(httpx.URL(scheme="http", host=host, port=port, path="/"))


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(socket.getaddrinfo(host, None)[0][4][0]).is_loopback


def class_hosts(host: str) -> list[str]:
    """The addresses at which other devices may reach a server on `host`, the likeliest first."""
    if host not in _EVERYWHERE:
        return [] if is_loopback(host) else [host]
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    up = [name for name, state in psutil.net_if_stats().items() if state.isup]
    ranked = [
        (name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for name, entries in psutil.net_if_addrs().items()
        for address in (
            ipaddress.ip_address(one.address) for one in entries if one.family == family
        )
        if name in up and not address.is_loopback and not address.is_link_local
    ]
    return [address for *_, address in sorted(ranked)]


def invitation(urls: list[str]) -> str:
    first, *others = urls
    lines = [f"Give your class this address: {first}", _qr_code(first)]
    if others:
        lines.append(f"On this computer's other networks: {', '.join(others)}")
    return "\n".join(filter(None, lines))


def _qr_code(url: str) -> str:
    """Nothing, if the output cannot take block characters."""
    text = io.StringIO()
    segno.make_qr(url).terminal(text, border=2, compact=True)
    rows = text.getvalue().splitlines()
    if not (sys.stdout.encoding or "").lower().startswith("utf"):
        return ""
    # The blocks stand for the light squares. On a light theme they would be dark.
    return "\n".join(f"\x1b[97;40m{row}\x1b[0m" if sys.stdout.isatty() else row for row in rows)
