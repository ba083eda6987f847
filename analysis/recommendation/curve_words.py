"""What the verdict and the Methods say of a named curve."""

from analysis.recommendation.result import FoundCurve
from analysis.wording import listing

_NAMED_RIVALS = 3


def curve_phrase(curve: FoundCurve) -> str:
    """As "the curve “Hill” along dose, with its own EC50 for each strain"."""
    setup = curve.fit.setup
    phrase = f"the curve “{setup.title}” along {setup.x}"
    differing = [
        name for name, varies in zip(setup.formula.names, setup.problem.varying, strict=True) if varies
    ]
    return phrase + f", with its own {listing(differing)} for each {curve.options.group}" * bool(differing)


def rivals_phrase(curve: FoundCurve) -> str:
    """As "“Hill” and “Weibull” fit"; empty if no other curve fits alike."""
    titles = [f"“{rival.title}”" for rival in curve.rivals]
    return f"{listing(titles, _NAMED_RIVALS)} {'fits' if len(titles) == 1 else 'fit'}" if titles else ""
