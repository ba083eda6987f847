"""The named curves. A new one is one entry in `CURVES`."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from analysis.curves import roles
from analysis.curves.formula import filled
from analysis.curves.roles import Role
from analysis.data.table import Column, Table
from analysis.errors import InputError
from analysis.model.evaluation import evaluate
from analysis.model.expression import parse, tokens
from analysis.model.sketches import Sketch


class Meaning(NamedTuple):
    words: str
    typical: float  # for the curve's picture, which runs from x = 0 to 10
    role: Role | None = None  # None for a parameter that enters linearly


class Derived(NamedTuple):
    name: str
    formula: str  # of the parameters
    positive: bool = False  # such as a dose, whose uncertainty is a factor


@dataclass(frozen=True, eq=False)
class NamedCurve:
    """The curve is the sum of its `parts`: each is a factor of linear parameters, times a shape or 1.

    In a shape, `t` is x counted from its first value if that lies far from zero, as years do, and else x.
    """

    name: str
    title: str
    parts: Mapping[str, str]
    meanings: Mapping[str, Meaning]
    derived: tuple[Derived, ...] = ()
    domain: Literal["any", "nonnegative", "positive"] = "any"  # of x
    plateau: str | None = None  # the parameter that the curve levels off at
    descending: tuple[str, ...] = ()  # parameters that could swap, in the order wanted
    common: bool = False  # the first that a user would try for its shape, so the recommendation favours it

    def text(self, x: str = "x", t: str = "x") -> str:
        """`x` and `t` are operands."""
        products = (f"{factor}*{shape}" if shape else factor for factor, shape in self.parts.items())
        return along(" + ".join(products).replace("*1/", "/"), x, t)


def along(text: str, x: str, t: str) -> str:
    for token in reversed(list(tokens(text))):
        if token.kind == "name" and token.text in ("x", "t"):
            text = text[: token.start] + (x if token.text == "x" else t) + text[token.end :]
    return text


def sketch_of(curve: NamedCurve) -> Sketch:
    table = Table((Column("x", "number", np.linspace(0, 10, 80)),))
    typical = {name: str(meaning.typical) for name, meaning in curve.meanings.items()}
    heights = evaluate(parse(filled(curve.text(), typical), table), table)
    least = min(np.nanmin(heights), 0)  # so that a baseline shows
    return Sketch("curve", (heights - least) / (np.nanmax(heights) - least))


def find_curve(name: str) -> NamedCurve:
    """By name or title, whatever the case and punctuation."""

    def bare(text: str) -> str:
        return re.sub(r"[\W_]", "", text).casefold()

    for curve in CURVES:
        if bare(name) in (bare(curve.name), bare(curve.title)):
            return curve
    names = [curve.name for curve in CURVES]
    close = difflib.get_close_matches(name.casefold(), names, n=1)
    advice = f"Did you mean “{close[0]}”? " if close else ""
    raise InputError(f"There is no curve “{name}”. {advice}The curves are {', '.join(names)}.")


_BASELINE = Meaning("the baseline", 1)
_START = Meaning("the value at the start", 1)
_PLATEAU = Meaning("the level that it approaches", 5)
_GROWTH = Meaning("the growth rate, per unit of x", 0.3, roles.RATE)
_RATE = Meaning("the rate constant, per unit of x", 0.45, roles.RATE)
_HALF_LIFE = Derived("half-life", "log(2)/{rate}")
_DOUBLING = Derived("doubling time", "log(2)/{rate}")
_TIME_CONSTANT = Derived("time constant", "1/{rate}")
_VMAX = Meaning("the greatest rate, at saturation", 5)
_HILL = Meaning("the Hill slope: how steep the change is", 3, roles.SHAPE)
_DOSES = {
    "plateau": Meaning("the response at a very high dose", 5),
    "start": Meaning("the response with no dose", 1),
    "EC50": Meaning("the dose that gives half of the change (IC50 if the response falls)", 3, roles.SCALE),
}
_PHASES = {
    "A": Meaning("the size of the fast phase", 4),
    "fast": Meaning("the fast phase's rate constant", 2, roles.RATE),
    "B": Meaning("the size of the slow phase", 2),
    "slow": Meaning("the slow phase's rate constant", 0.2, roles.RATE),
}
_HALF_LIVES = Derived("fast half-life", "log(2)/{fast}"), Derived("slow half-life", "log(2)/{slow}")
_PEAK = {
    "baseline": _BASELINE,
    "height": Meaning("the peak's height above the baseline", 4),
    "centre": Meaning("where the peak is", 5, roles.CENTRE),
}
_WAVE = {
    "mean": Meaning("the level that it swings about", 3),
    "a": Meaning("the size of the sine part", 2),
    "b": Meaning("the size of the cosine part", 1),
    "period": Meaning("the length of one cycle", 3, roles.PERIOD),
}
_SWING = Derived("amplitude", "sqrt({a}^2 + {b}^2)", positive=True), Derived("frequency", "1/{period}")
_CORNER = Meaning("where the slope changes", 4, roles.CORNER)

CURVES = (
    NamedCurve(
        "power",
        "Power law",
        {"{a}": "x^{power}"},
        {"a": Meaning("the value at x = 1", 1), "power": Meaning("the exponent", 0.5, roles.POWER)},
        (Derived("factor when x doubles", "2^{power}"),),
        "nonnegative",
        common=True,
    ),
    NamedCurve(
        "power-baseline",
        "Power law on a baseline",
        {"{baseline}": "", "{a}": "x^{power}"},
        {
            "baseline": _BASELINE,
            "a": Meaning("the factor", 0.02),
            "power": Meaning("the exponent", 2.2, roles.POWER),
        },
        domain="nonnegative",
    ),
    NamedCurve(
        "exponential-growth",
        "Exponential growth",
        {"{start}": "exp({rate}*t)"},
        {"start": _START, "rate": _GROWTH},
        (_DOUBLING,),
        common=True,
    ),
    NamedCurve(
        "growth-baseline",
        "Exponential growth on a baseline",
        {"{baseline}": "", "{a}": "exp({rate}*t)"},
        {
            "baseline": _BASELINE,
            "a": Meaning("the height above the baseline at the start", 0.1),
            "rate": _GROWTH,
        },
        (_DOUBLING,),
    ),
    NamedCurve(
        "exponential-decay",
        "Exponential decay",
        {"{start}": "exp(-{rate}*t)"},
        {"start": _START, "rate": _RATE},
        (_HALF_LIFE, _TIME_CONSTANT),
        common=True,
    ),
    NamedCurve(
        "exponential-approach",
        "Exponential approach",
        {"{plateau}": "", "({start} - {plateau})": "exp(-{rate}*t)"},
        {"plateau": _PLATEAU._replace(typical=0.4), "start": _START, "rate": _RATE},
        (_HALF_LIFE, _TIME_CONSTANT),
        plateau="plateau",
        common=True,
    ),
    NamedCurve(
        "exponential-rise",
        "Exponential rise from zero",
        {"{plateau}": "(1 - exp(-{rate}*x))"},
        {"plateau": _PLATEAU, "rate": _RATE},
        (Derived("half-time", "log(2)/{rate}"), _TIME_CONSTANT),
        "nonnegative",
        "plateau",
    ),
    NamedCurve(
        "two-exponentials",
        "Two exponentials",
        {"{A}": "exp(-{fast}*t)", "{B}": "exp(-{slow}*t)"},
        _PHASES,
        _HALF_LIVES,
        descending=("fast", "slow"),
        common=True,
    ),
    NamedCurve(
        "two-exponentials-plateau",
        "Two exponentials and a plateau",
        {"{plateau}": "", "{A}": "exp(-{fast}*t)", "{B}": "exp(-{slow}*t)"},
        {"plateau": _PLATEAU._replace(typical=2), **_PHASES},
        _HALF_LIVES,
        plateau="plateau",
        descending=("fast", "slow"),
    ),
    NamedCurve(
        "absorption-elimination",
        "Absorption and elimination",
        {"{A}": "(exp(-{ke}*x) - exp(-{ka}*x))"},
        {
            "A": Meaning("where the elimination phase, traced back, meets x = 0", 5),
            "ke": Meaning("the elimination rate constant, taken to be the slower", 0.25, roles.RATE),
            "ka": Meaning("the absorption rate constant", 1.5, roles.RATE),
        },
        (
            Derived("elimination half-life", "log(2)/{ke}"),
            Derived("time of the peak", "log({ka}/{ke})/({ka} - {ke})", positive=True),
            Derived("height of the peak", "{A}*(1 - {ke}/{ka})*({ke}/{ka})^({ke}/({ka} - {ke}))"),
            Derived("area under the curve", "{A}*(1/{ke} - 1/{ka})"),
        ),
        "nonnegative",
        descending=("ka", "ke"),
        common=True,
    ),
    NamedCurve(
        "michaelis-menten",
        "Michaelis-Menten",
        {"{Vmax}": "x/({Km} + x)"},
        {"Vmax": _VMAX, "Km": Meaning("the concentration that gives half of Vmax", 1.5, roles.SCALE)},
        (Derived("Vmax/Km", "{Vmax}/{Km}"),),
        "nonnegative",
        "Vmax",
        common=True,
    ),
    NamedCurve(
        "substrate-inhibition",
        "Substrate inhibition",
        {"{Vmax}": "x/({Km} + x + x^2/{Ki})"},
        {
            "Vmax": Meaning("the greatest rate if there were no inhibition", 5),
            "Km": Meaning("the Michaelis constant", 1, roles.SCALE),
            "Ki": Meaning("the inhibition constant", 3, roles.SCALE),
        },
        (
            Derived("best concentration", "sqrt({Km}*{Ki})", positive=True),
            Derived("greatest rate", "{Vmax}/(1 + 2*sqrt({Km}/{Ki}))"),
        ),
        "nonnegative",
    ),
    NamedCurve(
        "hill",
        "Hill",
        {"{Vmax}": "(1 - 1/(1 + (x/{EC50})^{hill}))"},
        {
            "Vmax": _VMAX,
            "EC50": Meaning("the concentration that gives half of Vmax", 3, roles.SCALE),
            "hill": _HILL,
        },
        (Derived("EC90", "{EC50}*9^(1/{hill})", positive=True),),
        "nonnegative",
        "Vmax",
    ),
    NamedCurve(
        "dose-response-3",
        "Dose-response, 3 parameters",
        {"{plateau}": "", "({start} - {plateau})": "1/(1 + x/{EC50})"},
        _DOSES,
        (Derived("EC90", "9*{EC50}"),),
        "nonnegative",
        "plateau",
    ),
    NamedCurve(
        "dose-response-4",
        "Dose-response, 4 parameters",
        {"{plateau}": "", "({start} - {plateau})": "1/(1 + (x/{EC50})^{hill})"},
        {**_DOSES, "hill": _HILL},
        (
            Derived("EC10", "{EC50}/9^(1/{hill})", positive=True),
            Derived("EC90", "{EC50}*9^(1/{hill})", positive=True),
        ),
        "nonnegative",
        "plateau",
        common=True,
    ),
    NamedCurve(
        "dose-response-5",
        "Dose-response, 5 parameters",
        {"{plateau}": "", "({start} - {plateau})": "1/(1 + (x/{C})^{hill})^{asymmetry}"},
        {
            "plateau": _DOSES["plateau"],
            "start": _DOSES["start"],
            "C": Meaning("the dose at which the change sets in", 2, roles.SCALE),
            "hill": _HILL._replace(typical=6),
            "asymmetry": Meaning("1 for a symmetric curve", 0.3, roles.SHAPE),
        },
        (Derived("EC50", "{C}*(2^(1/{asymmetry}) - 1)^(1/{hill})", positive=True),),
        "nonnegative",
        "plateau",
    ),
    NamedCurve(
        "logistic",
        "Logistic",
        {"{top}": "1/(1 + exp(-{rate}*(x - {midpoint})))"},
        {
            "top": Meaning("the upper level, such as a carrying capacity", 5),
            "rate": Meaning("the growth rate; negative if the curve falls", 1.1, roles.SIGNED_STEEPNESS),
            "midpoint": Meaning("where it is half of the top", 5, roles.MIDPOINT),
        },
        (Derived("steepest slope", "{top}*{rate}/4"),),
        plateau="top",
        common=True,
    ),
    NamedCurve(
        "sigmoid",
        "Logistic between two levels",
        {"{start}": "", "({plateau} - {start})": "1/(1 + exp(-{rate}*(x - {midpoint})))"},
        {
            "start": Meaning("the level at low x", 2),
            "plateau": Meaning("the level at high x", 5),
            "rate": Meaning("how steep the change is", 1.3, roles.STEEPNESS),
            "midpoint": Meaning("where it is half way; log EC50 if x is a log dose", 5, roles.MIDPOINT),
        },
        (Derived("steepest slope", "({plateau} - {start})*{rate}/4"),),
        plateau="plateau",
    ),
    NamedCurve(
        "gompertz",
        "Gompertz",
        {"{top}": "exp(-exp(-{rate}*(x - {inflection})))"},
        {
            "top": Meaning("the upper level", 5),
            "rate": Meaning("the rate constant; negative if the curve falls", 0.7, roles.SIGNED_STEEPNESS),
            "inflection": Meaning("where it is steepest", 3, roles.MIDPOINT),
        },
        (Derived("steepest slope", "{top}*{rate}/exp(1)"), Derived("lag", "{inflection} - 1/{rate}")),
        plateau="top",
    ),
    NamedCurve(
        "weibull",
        "Weibull",
        {"{plateau}": "", "({start} - {plateau})": "exp(-(x/{scale})^{shape})"},
        {
            "plateau": _PLATEAU,
            "start": Meaning("the value at x = 0", 1),
            "scale": Meaning("where 63% of the change is done", 5, roles.SCALE),
            "shape": Meaning("1 for an exponential, more for an S", 2.5, roles.SHAPE),
        },
        (Derived("half way at", "{scale}*log(2)^(1/{shape})", positive=True),),
        "nonnegative",
        "plateau",
    ),
    NamedCurve(
        "arrhenius",
        "Arrhenius",
        {"{A}": f"exp(-{{Ea}}/({roles.GAS_CONSTANT}*x))"},
        {
            "A": Meaning("the pre-exponential factor", 5),
            "Ea": Meaning("the activation energy in J/mol, if x is in kelvin", 150, roles.ENERGY),
        },
        domain="positive",
    ),
    NamedCurve(
        "antoine",
        "Antoine",
        {"{A}": "exp(-{B}/(x + {C}))"},
        {
            "A": Meaning("the pressure's limit", 5),
            "B": Meaning("the temperature scale", 30, roles.SCALE),
            "C": Meaning("the temperature offset", 4, roles.OFFSET),
        },
        domain="nonnegative",
    ),
    NamedCurve(
        "gaussian",
        "Gaussian peak",
        {"{baseline}": "", "{height}": "exp(-((x - {centre})/{sd})^2/2)"},
        {**_PEAK, "sd": Meaning("the width, as a standard deviation", 1.2, roles.WIDTH)},
        (Derived("width at half height", "sqrt(8*log(2))*{sd}"), Derived("area", "sqrt(2*pi)*{height}*{sd}")),
        common=True,
    ),
    NamedCurve(
        "lorentzian",
        "Lorentzian peak",
        {"{baseline}": "", "{height}": "1/(1 + ((x - {centre})/{width})^2)"},
        {**_PEAK, "width": Meaning("half of the width at half height", 0.7, roles.WIDTH)},
        (Derived("width at half height", "2*{width}"), Derived("area", "pi*{height}*{width}")),
    ),
    NamedCurve(
        "sinusoid",
        "Sinusoid",
        {"{mean}": "", "{a}": "sin(2*pi*t/{period})", "{b}": "cos(2*pi*t/{period})"},
        _WAVE,
        _SWING,
        common=True,
    ),
    NamedCurve(
        "damped-sinusoid",
        "Damped sinusoid",
        {
            "{mean}": "",
            "{a}": "exp(-{rate}*t)*sin(2*pi*t/{period})",
            "{b}": "exp(-{rate}*t)*cos(2*pi*t/{period})",
        },
        {**_WAVE, "rate": Meaning("the rate at which the swings die away", 0.3, roles.DAMPING)},
        (*_SWING, _HALF_LIFE),
    ),
    NamedCurve(
        "broken-line",
        "Broken line",
        {"{level}": "", "{before}": "min(x - {corner}, 0)", "{after}": "max(x - {corner}, 0)"},
        {
            "level": Meaning("the value at the corner", 2),
            "before": Meaning("the slope before the corner", 0.1),
            "after": Meaning("the slope after it", 0.8),
            "corner": _CORNER,
        },
        (Derived("change of slope", "{after} - {before}"),),
        common=True,
    ),
    NamedCurve(
        "plateau",
        "Line, then a plateau",
        {"{plateau}": "", "{slope}": "min(x - {corner}, 0)"},
        {
            "plateau": Meaning("the level after the corner", 5),
            "slope": Meaning("the slope before it", 1),
            "corner": _CORNER,
        },
        common=True,
    ),
)
