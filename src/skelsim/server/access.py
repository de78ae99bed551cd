"""Who is answered: whoever has the key; without one, no other site's page."""

import base64
import hmac
import ipaddress
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.types import Scope

from skelsim.errors import InputError
from skelsim.server.replies import Refusal

_HOST = re.compile(r"(?:[a-z][a-z\d+.-]*://)?(\[[\da-f:.]+\]|[\w.-]+?)\.?(?::\d+)?/?")


class Access:
    """public: the paths that can be read without the key."""

    def __init__(
        self, key: str | None, public: set[str], hosts: Sequence[str], origins: Sequence[str]
    ) -> None:
        if key is not None and not re.fullmatch("[!-~]+", key):
            raise InputError("the API key must be printable ASCII, without spaces, and not empty.")
        for host in hosts:
            if not _name(host):
                raise InputError(f'"{host}" is not the name of a host, such as tools.example.com.')
        self._key, self._public, self._hosts = key, public, set(map(_name, hosts))
        self.origins = list(map(_checked_origin, origins))

    def check(self, scope: Scope, path: str) -> None:
        """Refuse a request that may not have `path`."""
        method, headers = scope["method"], Headers(scope=scope)
        if self._key and (method == "POST" or path not in self._public):
            # Asked for a password on /v1, a browser would put its own dialog over the page.
            browsing = method == "GET" and not path.startswith("/v1/")
            _check_key(self._key, headers.get("authorization", ""), browsing)
        if not self._key and _is_local((scope.get("server") or [""])[0]):
            self._check_site(headers.get("host"), headers.get("origin"))

    def _check_site(self, host: str | None, origin: str | None) -> None:
        """Any page in the user's browser can reach loopback, even under its own site's name."""
        if host and not self._is_ours(host):
            said = "If that is your proxy's name, start the server with --allow-host NAME."
            raise Refusal(403, f'this server has no key, and is not "{host[:100]}". {said}')
        if origin and not (self._is_ours(origin) or {origin, "*"} & set(self.origins)):
            raise Refusal(
                403,
                f'this server has no key, and answers no page of "{origin[:100]}". Name a site of '
                "yours with --cors-origin ORIGIN, or your proxy with --allow-host NAME.",
            )

    def _is_ours(self, site: str) -> bool:
        return _name(site) in self._hosts or _is_local(_name(site))


def _name(site: str) -> str:
    """The host in a Host or an Origin header; "" if there is none."""
    found = _HOST.fullmatch(site.lower())
    return found[1].strip("[]") if found else ""


@lru_cache
def _is_local(name: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(name.removeprefix("::ffff:"))
        return address.is_loopback or address.is_unspecified
    return name.rpartition(".")[2] == "localhost"


def _checked_origin(origin: str) -> str:
    """The origin as a browser sends it. Spelt otherwise, it would silently never match."""
    spelt = origin.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z\d+.-]*://[^/?#*,\s]+", spelt):
        raise InputError(
            f'"{origin}" is not an origin. Give a scheme and a host, such as '
            'https://app.example.com, or "*" for all.'
        )
    return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", spelt)


def _check_key(key: str, header: str, browsing: bool) -> None:
    """A bearer token; when `browsing`, as on /docs, also the password that a browser asks for.

    A browser sends that password again unasked, even for another site, so no POST takes it.
    """
    scheme, _, token = header.partition(" ")
    given = token.strip().encode() if scheme.lower() == "bearer" else b""
    if browsing and scheme.lower() == "basic":
        with suppress(ValueError):
            given = base64.b64decode(token).partition(b":")[2]
    if not hmac.compare_digest(given, key.encode()):
        said = "the API key is missing or wrong. Send it as Authorization: Bearer KEY."
        challenge = 'Basic realm="skelsim"' if browsing else "Bearer"
        raise Refusal(401, said, headers={"WWW-Authenticate": challenge})
