"""The model as LaTeX, for the amsmath package."""

from typing import ClassVar

from analysis.export.notation import ATOM, POWER, PRODUCT, SUM, Notation, Written, shortest

_ESCAPES = {character: "\\" + character for character in "#$%&_{}"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "-": "-{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_ESCAPES |= {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
_ESCAPES |= {chr(code): " " for code in (*range(32), 127)}
_ENCLOSING = {"sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|", "floor": r"\left\lfloor %s\right\rfloor"}


class Latex(Notation):
    symbols: ClassVar[dict[str, str]] = {"*": r" \cdot ", "==": " = ", "!=": r" \ne ", "<=": r" \le "}
    symbols |= {">=": r" \ge ", "and": r" \land ", "or": r" \lor ", "not": r"\lnot "}
    functions: ClassVar[dict[str, str]] = {
        name: "\\" + name for name in ["log", "exp", "sin", "cos", "tan", "tanh", "min", "max"]
    }
    functions |= {"log10": r"\log_{10}", "log2": r"\log_{2}", "sign": r"\operatorname{sign}"}
    functions |= {"asin": r"\arcsin", "acos": r"\arccos", "atan": r"\arctan"}
    names: ClassVar[dict[str, str]] = {"row": r"\text{row}", "pi": r"\pi", "e": "e"}
    brackets = r"\left({}\right)"

    def document(self) -> str:
        first, *others = self.summands()
        lines = [f"{self.write(self.equation.response).text} &= {first}", *(rf"&\quad {s}" for s in others)]
        lines += [f"{name} &= {value}" for name, value in self.definitions()]
        return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"

    def number(self, value: float) -> Written:
        digits, _, exponent = shortest(value).partition("e")
        return Written(rf"{digits} \times 10^{{{int(exponent)}}}", PRODUCT) if exponent else Written(digits)

    def string(self, text: str) -> Written:
        return Written(rf"\text{{``{_escape(text)}''}}")

    def column(self, name: str) -> Written:
        return Written(rf"\text{{{_escape(name)}}}")

    def call(self, function: str, arguments: list[Written]) -> Written:
        inside = ", ".join(argument.text for argument in arguments)
        if function in _ENCLOSING:
            return Written(_ENCLOSING[function] % inside)
        return Written(self.functions[function] + self.within(Written(inside, SUM), ATOM), POWER)

    def unary(self, operator: str, argument: Written) -> Written:
        return super().unary(operator, Written(self.within(argument, POWER)))

    def binary(self, operator: str, left: Written, right: Written) -> Written:
        if operator == "/":
            return Written(rf"\frac{{{left.text}}}{{{right.text}}}", POWER)
        if operator == "^":
            return Written(f"{self.within(left, ATOM)}^{{{right.text}}}", POWER)
        return super().binary(operator, left, right)


def _escape(text: str) -> str:
    return text.translate(str.maketrans(_ESCAPES))
