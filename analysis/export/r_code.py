"""The model as an R formula, in the call that fits it by least squares on the same rows."""

import re
from functools import cached_property
from typing import ClassVar

from analysis.export.equation import columns_of
from analysis.export.notation import ATOM, COMPARISON, SUM, Code, Written
from analysis.model.design import DesignTerm
from analysis.model.expression import Node, columns_in, parse, walk
from analysis.wording import row_runs

_RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_.*_)?")
_ESCAPED = re.compile(r"""[\\"`\x00-\x1f\x7f]""")


class R(Code):
    symbols: ClassVar[dict[str, str]] = {"^": "^", "and": " & ", "or": " | ", "not": "!"}
    functions: ClassVar[dict[str, str]] = {"min": "pmin", "max": "pmax"}
    names: ClassVar[dict[str, str]] = {"pi": "pi", "e": "exp(1)"}

    def document(self) -> str:
        equation, frame = self.equation, self._frame
        design, spec = equation.design, equation.project.model
        weights = [parse(spec.weights, design.table)] if spec.weights else []
        roots = [equation.response, *(term.node for term in equation.terms), *weights]
        definitions = equation.definitions_for(roots)
        used = dict.fromkeys(name for root in (*roots, *definitions.values()) for name in columns_in(root))
        lines = [f'# {frame} <- read.csv("your file.csv", check.names = FALSE)']
        for name in used:
            if equation.kinds[name] == "date":
                days = f'as.numeric(as.POSIXct({self._held(name)}, tz = "UTC")) / 86400'
                lines.append(f"{self._held(name)} <- {days}")
        lines += [
            f"{self._held(name)} <- with({frame}, {self.write(n).text})" for name, n in definitions.items()
        ]

        terms = ["0"] * (not design.intercept) + [
            each for term in equation.terms for each in self._term(term)
        ]
        formula = f"{self._variable(equation.response)} ~ {' + '.join(terms) or '1'}"
        arguments = [formula, f"data = {frame}", *self._rows_and_weights(weights)]
        return "\n".join([*lines, f"fit <- lm({', '.join(arguments)})"])

    def string(self, text: str) -> Written:
        return Written(f'"{_escape(text)}"')

    def column(self, name: str) -> Written:
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not _RESERVED.fullmatch(name):
            return Written(name)
        return Written(self._held(name) if name.startswith(".") else f"`{_escape(name)}`")

    def constant(self, name: str) -> Written:
        return Written(f"seq_len(nrow({self._frame}))") if name == "row" else super().constant(name)

    @cached_property
    def _frame(self) -> str:
        """Inside a formula, a column hides a variable of the same name."""
        name = "data"
        while name in self.equation.design.table.names:
            name += "_"
        return name

    def _held(self, name: str) -> str:
        return f"{self._frame}[[{self.string(name).text}]]"

    def _term(self, term: DesignTerm) -> list[str]:
        """R codes a factor as we do only when it stands alone beside a constant."""
        name = term.node.text
        coding = term.codings.get(name) if term.node.kind == "column" else None
        if not coding or not coding.has_reference or not self.equation.design.intercept:
            return list(map(self._variable, columns_of(term)))
        levels = ", ".join(self.value_of(name, level).text for level in coding.levels)
        return [f"factor({self.column(name).text}, levels = c({levels}))"]

    def _variable(self, node: Node) -> str:
        """A formula has operators of its own, makes a factor of a truth value, and repeats no constant."""
        written = self.write(node)
        if not any(each.kind in ("column", "row") for each in walk(node)):
            return f"rep(as.numeric({written.text}), nrow({self._frame}))"
        if written.binding <= COMPARISON:
            return f"as.numeric({written.text})"
        return written.text if written.binding == ATOM else f"I({written.text})"

    def _rows_and_weights(self, weights: list[Node]) -> list[str]:
        design, kind = self.equation.design, self.equation.project.model.weight_kind
        runs = (
            f"{first}:{last}" if last > first else str(first) for first, last in row_runs(design.rows_dropped)
        )
        kept = f"-c({', '.join(runs)})" if len(design.rows_dropped) else ""
        weight = self.write(weights[0]) if weights else None
        if weight and kind == "frequency":
            rows, counts = self.constant("row").text, self.within(weight, ATOM)
            return [
                f"subset = rep({rows}[{kept}], {counts}[{kept}])"
                if kept
                else f"subset = rep({rows}, {counts})"
            ]
        arguments = [f"subset = {kept}"] if kept else []
        if weight:
            inverse_variance = (
                f"1 / {self.within(weight, ATOM)}^2" if kind == "sd" else self.within(weight, SUM)
            )
            arguments.append(f"weights = {inverse_variance}")
        return arguments


def _escape(text: str) -> str:
    return _ESCAPED.sub(lambda m: "\\" + m[0] if m[0].isprintable() else f"\\x{ord(m[0]):02x}", text)
