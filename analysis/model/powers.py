"""Powers of the response, written as expressions."""

from analysis.data.table import Table
from analysis.model.expression import operand, parse, quote

POWER_NAMES = {-1.0: "1/y", -0.5: "1/√y", 0.0: "log y", 0.5: "√y", 1.0: "y"}


def powered(response: str, power: float, table: Table) -> str:
    """`power` is a key of POWER_NAMES; 0 stands for the logarithm."""
    node = parse(response, table)
    argument = quote(node.text) if node.kind == "column" else response
    return {
        -1.0: f"1/{operand(response, table)}",
        -0.5: f"1/sqrt({argument})",
        0.0: f"log({argument})",
        0.5: f"sqrt({argument})",
        1.0: response,
    }[power]
