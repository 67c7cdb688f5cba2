from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from service import BikeHire, HireError, Row

TABLES = ["bookings", "bikes", "riders"]
hire = BikeHire(":memory:")
server = MCPServer("bikes")


def offer(method: Callable[..., Any], *, reads: bool = False) -> None:
    @server.tool(annotations=ToolAnnotations(read_only_hint=reads))
    @wraps(method)
    def tool(**arguments: Any) -> Any:
        try:
            return method(**arguments)
        except HireError as error:
            raise ToolError(str(error)) from error


@server.tool()
def reset() -> None:
    emptying = "".join(f"DELETE FROM {table};" for table in TABLES)
    hire.db.executescript(emptying + Path("seed.sql").read_text())


@server.tool()
def snapshot() -> dict[str, list[Row]]:
    return {table: hire.query(f"SELECT * FROM {table}") for table in TABLES}


offer(hire.find_rider, reads=True)
offer(hire.list_bikes, reads=True)
offer(hire.book_bike)
offer(hire.cancel_booking)
server.run()
