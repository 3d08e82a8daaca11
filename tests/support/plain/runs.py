"""One job from its first start to its last end, as the manual describes it."""

from collections import namedtuple
from fractions import Fraction
from math import floor, inf

# `kind` is work, lost, save, restart or pause. `position` is in the trace at `start`.
Piece = namedtuple("Piece", "start end kind pool position cap_w")


def whole(ticks):
    return max(floor(ticks + 0.5), 1)


def under_cap(job, pool, cap_w):
    """The W that a cap takes off a node, and how many times as long the job takes. A trace that it cuts is flat."""
    gpu_w = int(job.trace.gpu_watts.max()) / job.trace.gpus_on(pool)
    if gpu_w <= cap_w:
        return 0, 1
    idle_w = pool.gpu_tdp_w / 10
    return (gpu_w - cap_w) * pool.gpus, 1 / (1 - (1 - (cap_w - idle_w) / (gpu_w - idle_w)) ** 1.7)


def counted_w(job, pool, cap_w, rule):
    """What the job counts against the budget."""
    watts, tenant = job.trace.watts, job.tenant
    trace_w = Fraction(int(watts.sum()), len(watts)) if rule == "mean" else int(watts.max())
    node_w = trace_w * pool.gpus / job.trace.gpus_on(pool) - under_cap(job, pool, cap_w)[0]
    if rule != "mean" and (tenant.takes or tenant.restart):
        node_w = max(node_w, tenant.node_w or 0)
    return max(float(node_w - pool.idle_w) * job.gpus_in(pool) / pool.gpus, 0)


class Run:
    def __init__(self, job):
        self.job, self.tenant = job, job.tenant
        self.pieces, self.attempts, self.stops, self.saved_pieces = [], [], [], 0
        self.saved_work = self.saved_position = 0
        self.end = None

    def span(self, pool, cap_w):
        """How long it would hold its GPUs if it started now and ran to its limit."""
        running = whole((self.job.limit - self.saved_work) / pool.speed * under_cap(self.job, pool, cap_w)[1])
        saves = (running - 1) // self.tenant.every if self.tenant.every else 0
        return running + saves * self.tenant.takes + self.tenant.restart * bool(self.attempts)

    def start(self, now, pool, cap_w):
        self.pool, self.cap_w, self.since, self.is_paused = pool, cap_w, now, False
        self.position = self.saved_position
        self.last = self.position + (self.job.runtime - self.saved_work) / pool.speed
        self.enter("restart" if self.attempts and self.tenant.restart else "work")
        self.attempts.append([now, None])

    def enter(self, kind):
        self.kind = kind
        self.left = {"work": self.tenant.every or inf, "save": self.tenant.takes, "restart": self.tenant.restart}[kind]

    def rest(self):
        """The ticks until its work is done."""
        return (
            whole((self.last - self.position) * under_cap(self.job, self.pool, self.cap_w)[1])
            if self.kind == "work"
            else inf
        )

    def due(self):
        return inf if self.is_paused else self.since + min(self.left, self.rest())

    def catch_up(self, now):
        """Call it before any change."""
        kind, ticks = "pause" if self.is_paused else self.kind, now - self.since
        self.pieces.append(Piece(self.since, now, kind, self.pool, self.position, self.cap_w))
        self.since = now
        self.left -= 0 if self.is_paused else ticks
        self.position += ticks / under_cap(self.job, self.pool, self.cap_w)[1] if kind == "work" else 0

    def step(self, now):
        """When it is due."""
        ends = self.rest() <= self.left
        self.catch_up(now)
        if ends:
            self.end = self.attempts[-1][1] = now
        elif self.kind == "work" and self.tenant.takes:
            self.enter("save")
        else:
            self.saved_work += (self.position - self.saved_position) * self.pool.speed
            self.saved_position, self.saved_pieces = self.position, len(self.pieces)
            self.enter("work")

    def stop(self, now):
        self.catch_up(now)
        self.attempts[-1][1] = now
        self.stops.append((now, self.pool))
        unsaved = self.pieces[self.saved_pieces :]
        self.pieces[self.saved_pieces :] = [p._replace(kind="lost") if p.kind == "work" else p for p in unsaved]
