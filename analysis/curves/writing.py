"""A fitted curve as an ordinary expression, with numbers in place of its parameters."""

from collections.abc import Sequence

from analysis.arrays import Floats


def is_level(group: str, level: str) -> str:
    return f'({group} == "' + level.replace('"', '""') + '")'


def parameter_texts(
    names: Sequence[str], by_group: Floats, conditions: Sequence[str], digits: int | None
) -> dict[str, str]:
    """`by_group` is (groups, parameters). One that differs becomes a sum over the groups' conditions."""

    def number(value: float) -> str:
        return repr(value if digits is None else float(f"{value:.{digits}g}")).removesuffix(".0")

    texts = {}
    for name, values in zip(names, by_group.T.tolist(), strict=True):
        if len(set(values)) == 1:
            texts[name] = number(values[0])
        else:
            cases = (f"{number(value)}*{holds}" for value, holds in zip(values, conditions, strict=True))
            texts[name] = f"({' + '.join(cases)})"
    return texts
