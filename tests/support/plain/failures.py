"""When the nodes of a pool fail, from the program's own random streams."""

import hashlib
from collections import namedtuple
from math import exp, floor, log, sqrt
from statistics import NormalDist

from support.cases import DAY

Failure = namedtuple("Failure", "at gpu repair")


def uniforms(seed, purpose):
    """L'Ecuyer's combined Tausworthe generator, seeded as GSL seeds its taus2."""
    number, state = int(hashlib.sha256(f"{seed} {purpose}".encode()).hexdigest()[:8], 16), []
    for least in (2, 8, 16):
        number = 69069 * number % 2**32
        number += least * (number < least)
        state.append(number)
    steps = [(13, 19, 2, 12), (2, 25, 8, 4), (3, 11, 16, 17)]
    for count in range(10**9):
        state = [
            ((s & -m) << d ^ ((s << a) % 2**32 ^ s) >> b) % 2**32 for s, (a, b, m, d) in zip(state, steps, strict=True)
        ]
        if count >= 6:
            yield (state[0] ^ state[1] ^ state[2]) / 2**32


def candidates(pool, start, end, draws):
    """Yields (tick, share, repair, nodes): the failure hits that share of the way through so many nodes' GPUs."""
    if pool.outages:
        yield from (
            (at, next(draws), back - at, None)
            for at, back in sorted(pool.outages, key=lambda outage: outage[0])
            if start <= at < end
        )
        return
    nodes = max(pool.in_service(at) for at in [start, *pool.changes()] if start <= at < end)
    (median, mean), clock = pool.repair, start
    while (clock := clock - log(next(draws)) / (pool.failure_rate / 1000 / DAY * nodes)) < end:
        share = next(draws)
        spread = NormalDist().inv_cdf(next(draws)) * sqrt(2 * log(mean / median)) if mean > median else 0
        yield floor(clock), share, round(median * exp(spread)), nodes


def failures_of(case, pool):
    failures = []
    spans = [(-case.warmup, 0, "warm-up ")] * (case.warmup > 0) + [(0, case.length, "")]
    for start, end, phase in spans if pool.outages or pool.failure_rate else []:
        for at, share, repair, nodes in candidates(pool, start, end, uniforms(1, f"{phase}failures of {pool.name}")):
            in_service = pool.in_service(max(at - 1, -case.warmup))  # the capacity changes after nodes fail
            up = max(in_service - sum(each.at + each.repair > at for each in failures), 0)
            gpu = int(share * (up if nodes is None else nodes) * pool.gpus)
            if gpu < up * pool.gpus:
                failures.append(Failure(at, gpu, repair))
    return failures
