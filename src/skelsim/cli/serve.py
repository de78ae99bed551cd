"""`serve`: the HTTP API and the web page."""

import signal
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from skelsim.cli import options


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    index: Annotated[Path | None, Option(metavar="DIR", help="An index for /v1/search.")] = None,
    api_key: Annotated[
        str | None, Option(envvar="SKELSIM_API_KEY", help="A key that clients must send.")
    ] = None,
    root_path: Annotated[
        str, Option(metavar="PATH", help="The path that a proxy serves it under.")
    ] = "",
    cors_origin: Annotated[
        list[str] | None,
        Option(metavar="ORIGIN", help="A site whose pages may call it. Can be given again."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A proxy's name, if there is no key. Can be given again."),
    ] = None,
    max_body: Annotated[int, Option(min=1, help="MiB in a JSON request.")] = 2,
    max_texts: Annotated[int, Option(min=1, help="Texts in a list.")] = 2048,
    max_queue: Annotated[int, Option(min=1, help="Requests at once.")] = 256,
    max_upload: Annotated[int, Option(min=1, help="MiB in an uploaded file, unpacked.")] = 16,
    max_rows: Annotated[int, Option(min=1, help="Rows in an uploaded file.")] = 50_000,
    model: options.IndexModel = None,
    threads: options.Threads = None,
) -> None:
    """Serve the web page and the HTTP API, with the routes of OpenAI, Cohere, Jina and TEI."""
    from skelsim import server

    with options.running() as run:
        opened = options.open_index(index, model, threads, run)
    limits = server.Limits(max_body << 20, max_texts, max_queue, max_upload << 20, max_rows)
    # Having finished its requests, uvicorn raises the signal again: that is a clean end.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(0))
    server.serve(
        opened.model,
        host=host,
        port=port,
        index=opened if index else None,
        api_key=api_key,
        limits=limits,
        root_path=root_path,
        cors_origins=cors_origin or (),
        allowed_hosts=allow_host or (),
    )
