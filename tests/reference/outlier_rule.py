"""The outlier rule step by step, with every envelope worked out from its quantiles."""

import math

from scipy import special


def envelope(level, m, n, p):
    a = special.ndtri((n + m) / (2 * n))
    variance = 1 - 2 * n / m * a * math.exp(-a * a / 2) / math.sqrt(2 * math.pi)
    return special.stdtrit(m - p, (1 + special.betaincinv(m + 1, n - m, level)) / 2) / math.sqrt(variance)


def signal(r, n, p):
    """`r` maps each monitored step to its minimum deletion residual."""

    def above(m, level):
        return r[m] > envelope(level, m, n, p)

    end = envelope(0.99, n - 1, n, p)
    many = sum(above(m, 0.9999) for m in r) >= 10
    for m in range(min(r) + 2, n):
        three = (m - 1, m, m + 1)
        if m == n - 1:
            raised, certain = above(m, 0.99), True
        elif m == n - 2:
            raised, certain = above(m, 0.999) or r[m] > end, True
        elif m >= n - math.floor(13 * math.sqrt(n / 200)):
            run = all(above(k, 0.99) for k in three) and (above(m - 1, 0.999) or above(m + 1, 0.999))
            raised, certain = (run and above(m, 0.999)) or above(m, 0.99999) or r[m] > end, True
        else:
            raised = all(above(k, 0.9999) for k in three) or above(m, 0.99999) or r[m] > end
            certain = r[m] > end
        if raised and (
            certain
            or many
            or all(above(k, 0.99999) for k in three)
            or sum(not above(k, 0.01) for k in range(m + 1, min(m + 32, n))) >= 2
            or r[m] >= envelope(0.01, m, m + 1, p)
        ):
            return m
    return None


def clean_size(r, n, p, signal):
    pairs = ((k, size) for size in range(signal, n + 1) for k in range(signal - 1, size))
    high = ((k, size) for k, size in pairs if r[k] > envelope(0.99 if k >= size - 3 else 0.999, k, size, p))
    step, size = next(high, (n - 1, n))
    troughs = [k for k in range(step + 1, size) if r[k] < envelope(0.01, k, size, p)]
    if len(troughs) > 1:
        return max(range(signal, troughs[0]), key=r.get, default=signal)
    return troughs[0] if troughs else size - 1
