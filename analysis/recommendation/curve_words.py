"""What the verdict and the Methods say of a named curve."""

from analysis.recommendation.result import AS_GOOD, FoundCurve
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
    """As "“Hill” and “Weibull” fit about as well"; empty if no other curve fits alike."""
    closer = sorted((each for each in curve.rivals if each.aic < -AS_GOOD), key=lambda each: each.aic)
    if not (titles := [f"“{rival.title}”" for rival in closer or curve.rivals]):
        return ""
    subject = f"{listing(titles, _NAMED_RIVALS)} {'fit' if titles[1:] else 'fits'}"
    if not closer:
        return f"{subject} about as well"
    lead = f"{'up to ' * bool(titles[1:])}{-closer[0].aic:.0f}"
    return (
        f"{subject} more closely, by {lead} in AIC, but {'are' if titles[1:] else 'is'} less simple or usual"
    )
