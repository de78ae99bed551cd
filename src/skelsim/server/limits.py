"""How much the server takes on."""

from dataclasses import dataclass

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """Past a size comes a 413, past a queue a 429, and past `body_seconds` a 408.

    body: bytes in a JSON request, and characters in all the texts that it has the model read.
    texts: texts in one list.
    queue: requests that have arrived, and are waiting or being answered.
    upload: bytes in an uploaded file, and characters in its cells once unpacked.
    rows: rows in an uploaded file.
    file_queue: the same for requests with a file.
    body_seconds: how long a request's body may take to arrive.
    """

    body: int = 2 * MIB
    texts: int = 2048
    queue: int = 256
    upload: int = 16 * MIB
    rows: int = 50_000
    file_queue: int = 4
    body_seconds: float = 60
