"""The methods as an author could put them in a paper, with the settings and the works cited."""

from collections.abc import Iterator

from analysis import __version__
from analysis.curves.fit import CurveFit
from analysis.curves.named import CURVES
from analysis.export.findings import Findings
from analysis.fitting.fit import Fit
from analysis.fitting.inference import spent_df
from analysis.fitting.options import SOLVERS
from analysis.fitting.robust.options import OPTIONS_USED
from analysis.forward.options import STARTS, ForwardOptions
from analysis.forward.result import Monitoring
from analysis.options import SWITCH, Settings
from analysis.project.project import Project
from analysis.recommendation.curve_words import curve_phrase, rivals_phrase
from analysis.recommendation.result import AS_GOOD, FoundCurve, Recommendation
from analysis.recommendation.verdict import findings_in, outline
from analysis.selection.options import CRITERIA
from analysis.selection.result import Ranking
from analysis.sheet import Field, Sheet
from analysis.wording import count, listing

_WORKS = {
    "Akaike, 1974": "Akaike, H. (1974). A new look at the statistical model identification. "
    "IEEE Transactions on Automatic Control 19, 716–723.",
    "Atkinson and Riani, 2008": "Atkinson, A. C. and Riani, M. (2008). A robust and diagnostic information "
    "criterion for selecting regression models. Journal of the Japan Statistical Society 38, 3–14.",
    "Hurvich and Tsai, 1989": "Hurvich, C. M. and Tsai, C.-L. (1989). Regression and time series model "
    "selection in small samples. Biometrika 76, 297–307.",
    "Mallows, 1973": "Mallows, C. L. (1973). Some comments on Cp. Technometrics 15, 661–675.",
    "Riani, Atkinson and Cerioli, 2009": "Riani, M., Atkinson, A. C. and Cerioli, A. (2009). Finding an "
    "unknown number of multivariate outliers. Journal of the Royal Statistical Society B 71, 447–466.",
    "Rousseeuw, 1984": "Rousseeuw, P. J. (1984). Least median of squares regression. "
    "Journal of the American Statistical Association 79, 871–880.",
    "Rousseeuw and Yohai, 1984": "Rousseeuw, P. J. and Yohai, V. J. (1984). Robust regression by means of "
    "S-estimators. In Robust and Nonlinear Time Series Analysis, 256–272. Springer, New York.",
    "Schwarz, 1978": "Schwarz, G. (1978). Estimating the dimension of a model. "
    "Annals of Statistics 6, 461–464.",
    "Yohai, 1987": "Yohai, V. J. (1987). High breakdown-point and high efficiency robust estimates for "
    "regression. Annals of Statistics 15, 642–656.",
}
_CITED_FOR = {
    "aic": "Akaike, 1974",
    "aicc": "Hurvich and Tsai, 1989",
    "bic": "Schwarz, 1978",
    "cp": "Mallows, 1973",
    "mm": "Yohai, 1987",
    "s": "Rousseeuw and Yohai, 1984",
    "lms": "Rousseeuw, 1984",
    "lts": "Rousseeuw, 1984",
}
_ROBUST_NAMES = {
    "mm": "MM-estimation",
    "s": "S-estimation",
    "lts": "least trimmed squares",
    "lms": "least median of squares",
    "bisquare": "M-estimation with Tukey's bisquare function",
    "huber": "M-estimation with Huber's function",
    "exp": "least squares with exponential reweighting",
    "trim": "least squares after trimming the largest residuals",
}


def methods_paragraph(findings: Findings, fit: Fit | str) -> str:
    return " ".join(_sentences(findings, fit))


def works_cited(text: str) -> list[str]:
    return [work for key, work in _WORKS.items() if f"({key})" in text]


def _sentences(findings: Findings, fit: Fit | str) -> Iterator[str]:
    design, project = findings.design, findings.project
    yield (
        f"Regression models for {project.model.response} were compared on "
        f"{count(design.rows_used, 'observation')} with ForwardFit {__version__}."
    )
    if not isinstance(findings.recommendation, str):
        yield from _on_recommendation(findings.recommendation)
    if not isinstance(findings.checks, str) and findings.checks.held_out:
        yield "Prediction errors were cross-validated, with the whole search repeated in each fold."
    if not isinstance(findings.ranking, str):
        yield _on_ranking(findings.ranking)
    if not isinstance(findings.monitoring, str):
        yield _on_search(findings.monitoring, project.forward)
    if not isinstance(findings.trace, str) and findings.trace[1]:
        yield (
            "As a check, the minimum deletion residual was compared with its envelopes (Riani, Atkinson and "
            "Cerioli, 2009), which were raised where the coefficients are many."
        )
    if not isinstance(fit, str):
        yield _on_fit(fit)
    if findings.study.shown is not findings.study and isinstance(curve := findings.fit, CurveFit):
        groups = f" for each level of {curve.setup.groups.column.name}" if curve.setup.groups else ""
        yield (
            f"The curve that is reported, {curve.setup.formula.text}, was specified{groups}, and fitted "
            f"apart from that choice, under the given weights alone. {_on_fit(curve)}"
        )
    yield f"Random subsets were drawn with seed {project.seed}."


def _cited(name: str, key: str) -> str:
    return f"{name} ({_CITED_FOR[key]})" if key in _CITED_FOR else name


def _on_ranking(ranking: Ranking) -> str:
    design = ranking.design
    terms = count(len(design.terms) - len(design.forced), "candidate term")
    hierarchy = ", allowing no interaction or power without its lower terms" * design.hierarchy
    criterion = _cited(ranking.criterion_name, ranking.criterion)
    return f"Subsets of the {terms} were ranked by {criterion}{hierarchy}."


def _on_search(monitoring: Monitoring, options: ForwardOptions) -> str:
    followed = count(sum(len(search.models) for search in monitoring.searches), "model")
    sizes = listing(map(str, sorted(monitoring.sizes)), 20)
    subsets = f"up to {count(options.subsamples, 'random subset')}" if options.subsamples else "all subsets"
    steps = count(monitoring.searches[0].final_steps, "step")
    shortlist = (
        f" A model was shortlisted if its Cp was among the {options.keep} smallest of its size at any of the "
        f"last {steps}."
    )
    return (
        f"To show the influence of single observations, {_cited('Cp', 'cp')} was monitored along the forward "
        f"search (Atkinson and Riani, 2008) for {followed} with {sizes} coefficients, each started by "
        f"{_cited(STARTS[options.start].lower(), options.start)} from {subsets}."
    ) + shortlist * (options.final_steps != "all")


def _on_recommendation(found: Recommendation) -> Iterator[str]:
    if found.refusal:
        yield f"No model was recommended. {found.refusal}"
        return
    choices = (
        "the law of the errors (a spread that is constant, linear in the mean or different by a column, "
    )
    choices += "with normal or Student's t tails; or AR(1) errors for rows in time order) and the outliers"
    if found.spec.form == "auto":
        choices = (
            "The scale of the response (itself, its logarithm, square root or reciprocal), the predictors "
            "and their shapes (logarithms, roots, reciprocals, polynomials, broken lines, categories and "
            f"products of two), {choices}"
        )
    yield (
        f"{choices[0].upper()}{choices[1:]} were chosen together by a stepwise search from least squares and "
        f"{_cited('least trimmed squares', 'lts')} starts. It minimised −2 times the log density of each "
        "observation, in its own units, as predicted from the others, with a penalty of about log n for each "
        "parameter (Schwarz, 1978) and a further one for each choice. The penalty is nearer 2 for a "
        "category's further levels and, with under 80 observations, for each predictor after the first."
    )
    if found.curve:
        yield from _on_curve(found.curve)
    if clauses := findings_in(found):
        yield f"In the result, {'; '.join(clauses)}."
    if not found.tested:
        yield "There were too few observations to look for outliers."
    else:
        aside = (
            count(len(found.outliers), "observation was", "observations were")
            if len(found.outliers)
            else "none was"
        )
        yield (
            "An observation was set aside as an outlier if it lay over 3.3 standard deviations from its "
            "prediction, and a uniform law described it better than the model, or a skewed tail of it, did"
            + ", or if it was one of many that share a shift"
            + ("; remote observations were not allowed to shape the model" * found.apart)
            + f"; {aside}."
        )
    if found.better:
        yield f"No observation was set aside that {outline(found.better)}, which fits better, accounts for."
    if found.curve:
        return
    rows = "the remaining observations" if len(found.outliers) else "all observations"
    criterion = _cited(CRITERIA.get(found.criterion, "that score"), found.criterion)
    yield (
        f"The recommended model is the best {'' if found.proven else 'found '}by {criterion} on {rows}; "
        f"models within {AS_GOOD:g} of it were considered about as good."
    )


def _on_curve(curve: FoundCurve) -> Iterator[str]:
    yield (
        f"Up to {len(CURVES)} named nonlinear curves, each fitted by variable projection from a grid of "
        "starts, competed on the same score. A curve paid for being chosen, needed parameters that the data "
        "determine, and was preferred to empirical shapes that fitted alike if the bend was unmistakable. "
        f"The result was {curve_phrase(curve)}, {curve.fit.setup.formula.plain}."
    )
    if rivals := rivals_phrase(curve):
        yield f"{rivals}."
    yield "The ranking and the forward search took its nonlinear parameters as known."


def _on_fit(fit: Fit) -> str:
    options = fit.options
    if fit.robust:
        method = _cited(_ROBUST_NAMES[options.method], options.method)
    else:
        method = fit.title.lower() + f" (solver: {SOLVERS[options.solver]})" * (options.solver != "auto")
        method += ", with HC3 standard errors" * (options.errors == "hc3")
    if isinstance(fit, CurveFit):
        limits = "from the profile of the sum of squares" if fit.limits.profiled else "of ± t standard errors"
        searched = (
            f" To allow for its choice, the error variance was given {spent_df(fit):.1f} fewer degrees of "
            "freedom, and the variance of a prediction includes the rival curves' mean squared distance "
            "from it, weighted by their scores."
        )
        estimated = (
            f"Parameters were estimated by nonlinear {method}, with limits {limits}, given that curve."
        )
        return estimated + searched * bool(fit.choice)
    if not fit.choice:
        return f"Coefficients were estimated by {method}, with the ordinary intervals and p-values."
    return (
        f"Coefficients were estimated by {method}. To allow for the selection, each term's statistic was "
        "referred to its distribution truncated at the value that it needed to be chosen, and the error "
        f"variance was given {spent_df(fit):.1f} fewer degrees of freedom."
    )


def settings_sheet(project: Project) -> Sheet:
    fit = ["method", "level", *OPTIONS_USED.get(project.fit.method, ("solver", "errors", "covariance"))]
    groups = {
        "Reading": _described(project.reading),
        "Ranking": _described(project.ranking),
        "Forward search": _described(project.forward),
        "Fit": _described(project.fit, fit),
    }
    values = [text or "Automatic" for text in groups.values()]
    return Sheet("Settings", [Field("Step", list(groups)), Field("Settings, where not automatic", values)])


def _described(settings: Settings, only: list[str] | None = None) -> str:
    phrases = []
    for name, option in settings.options().items():
        value, kind = getattr(settings, name), option.kind
        if (only and name not in only) or (value == option.default and not value):
            continue
        shown = (kind.choices[item] if kind.choices else kind.show(item) for item in option.items(value))
        phrases.append(
            f"{option.label}: {('yes' if value else 'no') if kind is SWITCH else ', '.join(shown)}."
        )
    return " ".join(phrases)
