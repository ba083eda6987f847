"""The model as LaTeX, for the amsmath package. It is ASCII outside its comments, so pdflatex can set it."""

import unicodedata
from typing import ClassVar

from analysis.export.equation import Equation
from analysis.export.notation import ATOM, POWER, PRODUCT, SUM, Notation, Written, shortest

_ESCAPES = {character: "\\" + character for character in "#$%&_{}"}
_ESCAPES |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "-": "-{}"}
_ESCAPES |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_ESCAPES |= {'"': r"\texttt{\char34}", "`": r"\textasciigrave{}"}
_ESCAPES |= {chr(code): " " for code in (*range(32), 127)}
_LETTERS = dict(zip("ßæÆœŒøØłŁı", ["ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"], strict=True))
_ESCAPES |= {letter: rf"\{name}{{}}" for letter, name in _LETTERS.items()}
_ESCAPES |= {
    "–": "--{}",
    "—": "---{}",
    "’": "'",
    "‘": "`",
    "“": "``",
    "”": "''",
    "£": r"\pounds{}",
    "€": r"\texteuro{}",
}
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma"
_GREEK += " sigma tau upsilon varphi chi psi omega"
_SYMBOLS = dict(zip("αβγδεζηθικλμνξπρςστυφχψω", _GREEK.split(), strict=True))
_SYMBOLS |= {letter: _SYMBOLS[letter.lower()].removeprefix("var").title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_SYMBOLS |= {"±": "pm", "×": "times", "·": "cdot", "≤": "le", "≥": "ge", "∆": "Delta", "∞": "infty"}
_ESCAPES |= {symbol: rf"$\{name}$" for symbol, name in _SYMBOLS.items()}
_ESCAPES |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)) | {"°": r"$^\circ$", "−": "$-$"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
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

    def __init__(self, equation: Equation) -> None:
        super().__init__(equation)
        self._stand_ins: dict[str, str] = {}  # for texts in a script that pdflatex lacks

    def document(self) -> str:
        first, *others = self.summands()
        lines = [f"{self.write(self.equation.response).text} &= {first}", *(rf"&\quad {s}" for s in others)]
        lines += [f"{name} &= {value}" for name, value in self.definitions()]
        key = "".join(
            f"% {symbol} stands for {' '.join(text.split())}\n" for text, symbol in self._stand_ins.items()
        )
        return key + "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"

    def number(self, value: float) -> Written:
        digits, _, exponent = shortest(value).partition("e")
        return Written(rf"{digits} \times 10^{{{int(exponent)}}}", PRODUCT) if exponent else Written(digits)

    def string(self, text: str) -> Written:
        return self._words(text, "``%s''")

    def column(self, name: str) -> Written:
        return self._words(name, "%s")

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

    def _words(self, text: str, form: str) -> Written:
        if (escaped := "".join(map(_escape, text))).isascii():
            return Written(rf"\text{{{form % escaped}}}")
        return Written(self._stand_ins.setdefault(text, f"w_{{{len(self._stand_ins) + 1}}}"))


def _escape(character: str) -> str:
    """One that cannot be set comes back as it is."""
    if character in _ESCAPES or (parts := unicodedata.normalize("NFKD", character)) == character:
        return _ESCAPES.get(character, character)
    if len(parts) == 2 and parts[1] in _ACCENTS:
        if not parts[0].isascii():  # TeX has no accents for Greek letters
            return _escape(parts[0])
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    escaped = "".join(map(_escape, parts))
    script = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
    return f"{script}{{{escaped}}}" if script else escaped
