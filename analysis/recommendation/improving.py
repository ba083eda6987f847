"""From some weights to an explanation that no small change improves."""

from analysis.arrays import Floats
from analysis.recommendation.explanation import Explanation, Law, Scorer, lowest
from analysis.recommendation.sample import Response

_MOST_ROUNDS = 4
_BETTER = 0.05


def begun(
    scorer: Scorer, response: Response, weights: Floats, free: bool = True, bends: bool = True
) -> Explanation:
    """From no term and from all the library's. Simple shapes have the first say.

    Unless `free`, the gross rows are those of weight zero and no others.
    """
    candidates, design = scorer.candidates, scorer.sample.design
    descend = scorer.descent(response, weights)
    members = descend(candidates.of_kinds("given"), [design.forced, scorer.widest])
    if candidates.shaped:
        members = descend(~candidates.terms.added, [members])
    if candidates.shaped and bends:
        smooth = descend(~candidates.of_kinds("above", "below"), [members])
        members = descend(candidates.everything, [smooth, members, design.forced])
    return scorer.with_best_law(scorer.fit(response, members, Law(), weights, free), free)


def improved(scorer: Scorer, best: Explanation, free: bool = True) -> Explanation:
    """Alternate between the terms and the weights that the law gives, and try products."""
    design = scorer.sample.design
    for turn in range(_MOST_ROUNDS):
        if scorer.is_spent:
            break
        if scorer.candidates.shaped:
            scorer.candidates = scorer.candidates.with_products(best.members)
        starts = [best.members]
        if not turn and (best.law != Law() or best.gross.any()):
            starts += [design.forced, scorer.widest]
        members = scorer.descend(best.response, best.state.weights, scorer.candidates.everything, starts)
        if members == best.members:
            break
        tried = lowest(
            scorer.fit(best.response, members, best.law, weights, free)
            for weights in scorer.starts_from(best, free)
        )
        tried = scorer.with_best_law(tried, free)
        if tried.score > best.score - _BETTER:
            break
        best = tried
    return best


def with_rows_fixed(scorer: Scorer, response: Response, weights: Floats) -> Explanation:
    return improved(scorer, begun(scorer, response, weights, free=False), free=False)


def pruned(scorer: Scorer, best: Explanation) -> Explanation:
    """With the weights held, a term can look needed when it is not, or when one row alone needs it."""
    shapes = scorer.candidates.shapes
    for member in reversed(best.members):
        if scorer.is_spent:
            break
        if shapes[member].added and not any(member in shapes[other].parents for other in best.members):
            fewer = tuple(other for other in best.members if other != member)
            best = lowest([best, scorer.fit(best.response, fewer, best.law, best.state.weights)])
    return best
