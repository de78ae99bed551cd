"""The HTTP API and its web page. Needs the `serve` extra."""

from skelsim.errors import require_extra

require_extra("serve", "fastapi", "fastapi_offline", "openpyxl", "prometheus_client", "uvicorn")

from skelsim.server.app import create_app, serve  # noqa: E402
from skelsim.server.service import Limits  # noqa: E402

__all__ = ["Limits", "create_app", "serve"]
