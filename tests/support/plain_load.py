"""The IT load as the manual defines it, summed tick by tick with no thought for speed."""

from collections import defaultdict

import numpy as np
import pandas as pd

from support.cases import SECOND


def means(ticks, step):
    """Of each step. The last may be short."""
    starts = np.arange(0, len(ticks), step)
    return np.add.reduceat(ticks, starts) / np.diff(starts, append=len(ticks))


def extremes(ticks, step):
    starts = np.arange(0, len(ticks), step)
    return np.minimum.reduceat(ticks, starts), np.maximum.reduceat(ticks, starts)


def widest_swing(ticks, span):
    spans = pd.Series(ticks).rolling(span, min_periods=1)
    return (spans.max() - spans.min()).max()


def welch(ticks, length, count):
    """The frequencies and the one-sided density, from `count` evenly spread segments with their lines taken out."""
    starts = (len(ticks) - length) * np.arange(count) // max(count - 1, 1)
    time = np.arange(length)
    segments = ticks[starts[:, None] + time]
    centred = time - time.mean()
    lines = segments.mean(axis=1)[:, None] + ((segments * centred).sum(axis=1) / (centred**2).sum())[:, None] * centred
    taper = np.hanning(length + 1)[:-1]
    transforms = np.fft.rfft(taper * (segments - lines))
    density = (abs(transforms) ** 2).mean(axis=0) / (SECOND * (taper**2).sum())
    density[1:-1] *= 2
    return np.fft.rfftfreq(length, 1 / SECOND), density


class PlainLoad:
    """Arrays with a value for each tick of a case, given a (job, start, pool) for each job that started."""

    def __init__(self, case, starts):
        ticks = np.arange(case.length)
        self.in_service = {pool.name: pool.in_service(ticks) for pool in case.pools}
        self.busy_gpus = {pool.name: np.zeros(case.length) for pool in case.pools}
        self.pool_w = {pool.name: pool.idle_w * self.in_service[pool.name].astype(float) for pool in case.pools}
        # For each (trace, pool), the W-ticks of: its nodes, their nameplates, their GPUs, the GPUs' TDP.
        self.used = defaultdict(lambda: np.zeros(4))

        played = {}
        for trace in case.traces:
            samples = trace.played(max(job.runtime for job in case.jobs if job.trace is trace))
            played[trace.name] = trace.watts[samples], trace.gpu_watts[samples]
        for job, start, pool in starts:
            first, end = max(start, 0), min(start + job.runtime, case.length)
            if first >= end:
                continue
            gpus = job.gpus_in(pool)
            nodes, scale = gpus / pool.gpus, gpus / job.trace.gpus_on(pool)
            watts, gpu_watts = (scale * part[first - start : end - start] for part in played[job.trace.name])
            self.pool_w[pool.name][first:end] += watts - nodes * pool.idle_w
            self.busy_gpus[pool.name][first:end] += gpus
            ratings = nodes * pool.rated_w * len(watts), gpus * pool.gpu_tdp_w * len(watts)
            self.used[job.trace.name, pool.name] += watts.sum(), ratings[0], gpu_watts.sum(), ratings[1]

        for pool in case.pools:  # nodes beyond those in service had no idle power to replace
            overbooked = self.busy_gpus[pool.name] / pool.gpus - self.in_service[pool.name]
            self.pool_w[pool.name] += pool.idle_w * np.maximum(overbooked, 0)

        self.kw = sum(self.pool_w.values()) / 1000
        self.nodes = sum(self.in_service.values())
        self.busy_nodes = sum(self.busy_gpus[pool.name] / pool.gpus for pool in case.pools)
        self.rated_kw = sum(self.in_service[pool.name] * pool.rated_w for pool in case.pools) / 1000

    def duty_factors(self, name=None):
        """Of one trace or pool, or of all. None if it never ran."""
        parts = [sums for names, sums in self.used.items() if name is None or name in names]
        if not parts:
            return None
        node_w, rated_w, gpu_w, tdp_w = sum(parts)
        return {"node": node_w / rated_w, "gpu": gpu_w / tdp_w}
