"""The curve that the user asks for."""

from dataclasses import dataclass

from analysis.options import TEXT, Settings, option, real


@dataclass(frozen=True)
class CurveOptions(Settings):
    alternatives = ("formula", "name")

    formula: str | None = option(
        None, "Formula", "A formula with its parameters in braces, as {a}*exp(-{k}*time).", TEXT, "--formula"
    )
    name: str | None = option(None, "Named curve", "A named curve, as michaelis-menten.", TEXT, "--curve")
    x: str | None = option(
        None, "x", "What a named curve runs along: a column or an expression.", TEXT, "--x"
    )
    hints: tuple[str, ...] = option(
        (),
        "Parameters",
        "Fix, bound or start a parameter, as start:=0, 0<hill<4 or rate=0.5.",
        TEXT,
        "--parameter",
        repeated=True,
    )
    group: str | None = option(None, "Groups", "Fit a curve for each level of this column.", TEXT, "--group")
    shared: tuple[str, ...] = option(
        (), "Shared", "A parameter that is the same in every group.", TEXT, "--share", repeated=True
    )
    readings: tuple[float, ...] = option(
        (), "Measured value", "Read x back from this measured response.", real(), "--invert", repeated=True
    )

    @property
    def chosen(self) -> bool:
        return self.formula is not None or self.name is not None
