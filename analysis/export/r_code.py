"""The model as an R script: the data as we read them, our predictions, and the call that fits them again."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from analysis import limits
from analysis.export.equation import Refit, columns_of
from analysis.export.notation import ATOM, COMPARISON, SUM, Code, Written, shortest
from analysis.model.design import DesignTerm
from analysis.model.expression import Node, columns_in, parse, walk, with_row_as_column
from analysis.wording import row_runs

_RESERVED = re.compile(r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_.*_)?")
_ESCAPED = re.compile(r"""[\\"`\x00-\x1f\x7f]""")
_MOST_CELLS = 10_000_000
_CELLS_PER_LINE = 10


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
        lines = [
            *self._data([name for name in design.table.names if name in used and name not in definitions]),
            "",
            *self._function(),
            "",
            "# The same model, rows and weights, by least squares.",
            *self._computing(definitions),
        ]
        if equation.curve:
            return "\n".join([*lines, *self._innovations(), self._nls(equation.curve, weights)])
        terms = ["0"] * (not design.intercept) + [
            each for term in equation.terms for each in self._term(term)
        ]
        formula = f"{self._variable(equation.response)} ~ {' + '.join(terms) or '1'}"
        arguments = [formula, f"data = {frame}", *self._rows_and_weights(weights), "tol = 1e-12"]
        lines += ["# The usual tol would drop a date cubed.", f"fit <- lm({', '.join(arguments)})"]
        lines += self._innovations()
        if design.serial:
            lines.append("response <- model.response(model.frame(fit))")
            lines.append("fit <- lm(innovations(response) ~ 0 + innovations(model.matrix(fit)), tol = 1e-12)")
        return "\n".join(lines)

    def _innovations(self) -> Iterator[str]:
        design = self.equation.design
        if not design.serial:
            return
        new = design.serial.innovations(design.rows, design.weights)
        yield "# The errors are serially dependent: refit each row less what the one before it foretells."
        yield f"previous <- {_wrapped(list(map(str, (new.previous + 1).tolist())))}"
        for name, values in (("carried", new.carried), ("roots", new.roots)):
            yield f"{name} <- {_wrapped(list(map(shortest, values.tolist())))}"
        yield "innovations <- function(v) roots * (v - carried * as.matrix(v)[previous, ])"

    def _nls(self, curve: Refit, weights: list[Node]) -> str:
        starts = ", ".join(
            f"{self.column(name).text} = {shortest(value)}" for name, value in curve.starts.items()
        )
        row, lines = self._unused("row"), []
        if any(node.kind == "row" for node in walk(curve.node)):  # nls evaluates it after dropping rows
            lines.append(f"{self._held(row)} <- {self.constant('row').text}")
        right = self.write(with_row_as_column(curve.node, row))
        left, rows = self.write(self.equation.response).text, self._rows_and_weights(weights)
        formula = f"{left} ~ {right.text}"
        if self.equation.design.serial:  # the innovations hold the weights
            formula = f"~ innovations({left} - ({right.text}))"
            rows = [each for each in rows if each.startswith("subset")]
        arguments = [formula, f"data = {self._frame}", f"start = list({starts})", *rows]
        return "\n".join([*lines, f"fit <- nls({', '.join(arguments)})"])

    def string(self, text: str) -> Written:
        return Written(f'"{_escape(text)}"')

    def column(self, name: str) -> Written:
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and not _RESERVED.fullmatch(name):
            return Written(name)
        return Written(self._held(name) if name.startswith(".") else f"`{_escape(name)}`")

    def constant(self, name: str) -> Written:
        """R's integers overflow, so the row number is made a double."""
        return Written(f"as.numeric({self._rows})") if name == "row" else super().constant(name)

    @property
    def _rows(self) -> str:
        return f"seq_len(nrow({self._frame}))"

    @cached_property
    def _frame(self) -> str:
        return self._unused("data")

    def _unused(self, name: str) -> str:
        """Inside a formula, a column hides a variable of the same name."""
        while name in self.equation.design.table.names:
            name += "_"
        return name

    def _held(self, name: str) -> str:
        return f"{self._frame}[[{self.string(name).text}]]"

    def _data(self, names: list[str]) -> Iterator[str]:
        """R would read the file by rules of its own."""
        rows = self.equation.design.table.row_count
        remedy = "Export the data with the results, and the model in another notation."
        limits.refuse_above(_MOST_CELLS, rows * len(names), "cells to put in the R script", remedy)
        yield "# The columns as ForwardFit read them. Dates are days since 1970."
        yield f"{self._frame} <- data.frame(row.names = seq_len({rows}))"
        for name in names:
            column = self.equation.columns[name]
            levels = [self.string(level).text for level in column.levels]
            values = column.values.tolist()
            cells = ["NA" if x != x else levels[int(x)] if levels else shortest(x) for x in values]
            yield f"{self._held(name)} <- {_wrapped(cells)}"

    def _function(self) -> Iterator[str]:
        equation, frame = self.equation, self._frame
        yield f"# ForwardFit's predictions of {self.string(self.predicted).text}."
        yield f"forwardfit <- function({frame}) {{"
        yield from (f"  {line}" for line in self._computing(equation.definitions))
        yield f"  fitted <- numeric(nrow({frame}))"
        yield from (f"  fitted <- fitted + with({frame}, {s.removeprefix('+ ')})" for s in self.summands())
        for name, levels in equation.known_levels.items():
            yield f"  fitted[!{self._held(name)} %in% {self._vector(name, levels)}] <- NA"
        yield from (f"  fitted[is.na({self._held(name)})] <- NA" for name in equation.compared)
        yield f"  {self.transformed_back(Written('fitted')).text}"
        yield "}"

    def _computing(self, definitions: dict[str, Node]) -> Iterator[str]:
        for name, node in definitions.items():
            yield f"{self._held(name)} <- with({self._frame}, {self.write(node).text})"

    def _vector(self, name: str, levels: tuple[str, ...]) -> str:
        return f"c({', '.join(self.value_of(name, level).text for level in levels)})"

    def _term(self, term: DesignTerm) -> list[str]:
        """R codes a factor as we do only when it stands alone beside a constant."""
        name = term.node.text
        coding = term.codings.get(name) if term.node.kind == "column" else None
        if not coding or not coding.has_reference or not self.equation.design.intercept:
            return list(map(self._variable, columns_of(term, self.equation.design.table)))
        return [f"factor({self.column(name).text}, levels = {self._vector(name, coding.levels)})"]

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
        if design.errors and not design.errors.is_plain and design.weights is not None:
            by_row = np.zeros(design.table.row_count)
            by_row[design.rows - 1] = design.weights
            rows = _wrapped(list(map(str, design.rows.tolist())))
            return [f"subset = {rows}", f"weights = {_wrapped(list(map(shortest, by_row.tolist())))}"]
        if weight and kind == "frequency":
            rows, counts = self._rows, self.within(weight, ATOM)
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


def _wrapped(cells: list[str]) -> str:
    lines = (", ".join(cells[i : i + _CELLS_PER_LINE]) for i in range(0, len(cells), _CELLS_PER_LINE))
    return "c(\n  " + ",\n  ".join(lines) + "\n)"


def _escape(text: str) -> str:
    return _ESCAPED.sub(lambda m: "\\" + m[0] if m[0].isprintable() else f"\\x{ord(m[0]):02x}", text)
