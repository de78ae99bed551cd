"""Receiving requests' bodies, within limits on their size, their time and their sum."""

import asyncio

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from skelsim.server.replies import Refusal


class Reception:
    """The bodies that are arriving. They hold no place in a queue, so a stalled one blocks nobody.

    seconds: how long a body may take.
    room: the bytes that all may hold together. Past it, the one silent for longest is dropped.
    """

    def __init__(self, seconds: float, room: int) -> None:
        self._seconds, self._room = seconds, room
        # The bytes so far, by each body's deadline; the one heard from last is last.
        self._arriving: dict[asyncio.Timeout, int] = {}

    def __len__(self) -> int:
        return len(self._arriving)

    async def body(self, receive: Receive, most: int) -> bytes:
        """Counted as it arrives, since a chunked body states no length."""
        body, deadline = bytearray(), asyncio.timeout(self._seconds)
        try:
            async with deadline:
                while (message := await receive())["type"] == "http.request":
                    body += message.get("body", b"")
                    check_size(len(body), most)
                    if not message.get("more_body"):
                        return bytes(body)
                    self._heard(deadline, len(body))
        except TimeoutError:
            said = f"the body stalled, or took over {self._seconds:g} seconds. Send it again."
            raise Refusal(408, said) from None
        finally:
            self._arriving.pop(deadline, None)
        raise ClientDisconnect

    def _heard(self, deadline: asyncio.Timeout, size: int) -> None:
        self._arriving.pop(deadline, None)
        self._arriving[deadline] = size
        while sum(self._arriving.values()) > self._room:
            quietest = next(iter(self._arriving))
            del self._arriving[quietest]
            if not quietest.expired():
                quietest.reschedule(0)


def check_size(size: int, most: int) -> None:
    if size > most:
        raise Refusal(413, f"the body is over the limit of {most:,} bytes.")
