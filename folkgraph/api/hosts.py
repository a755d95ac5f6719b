"""Host names and origins, as they appear in requests."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit


def host_name(authority: str) -> str:
    """The name in a Host header; empty where the header is malformed.

    >>> host_name("[::1]:8000"), host_name("Lab.example.org"), host_name("elsewhere@localhost")
    ('::1', 'lab.example.org', '')
    """
    with suppress(ValueError):
        parts = urlsplit(f"//{authority}")
        if parts.netloc == authority and parts.username is None:
            return parts.hostname or ""
    return ""


def is_address(name: str) -> bool:
    """Whether it is an IP address, which no other site can have a browser take for its own name."""
    with suppress(ValueError):
        return ip_address(name) is not None
    return False


@lru_cache(64)
def is_loopback(name: str) -> bool:
    """
    >>> is_loopback("localhost"), is_loopback("127.0.0.1"), is_loopback("127.0.0.1.example.org")
    (True, True, False)
    """
    return name == "localhost" or (is_address(name) and ip_address(name).is_loopback)
