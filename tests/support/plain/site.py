"""What a case's running jobs hold, worked out afresh from their list whenever it is asked for."""

from collections import Counter, namedtuple
from dataclasses import dataclass
from math import inf

from support.cases import DAY, MINUTE, SECOND, tick_of
from support.plain.runs import Run, counted_w, under_cap

POWER = "power"  # the other resources are the pools' GPUs, by name, and the tenants that have a quota
Window = namedtuple("Window", "start end kw known")


@dataclass(eq=False)
class Hold:
    needs: dict
    until: int
    run: Run | None = None  # None for a node under repair


Option = namedtuple("Option", "pool needs span")


class Site:
    """Its budget windows are dated, and do not recur."""

    def __init__(self, case):
        self.case, self.keys, self.now = case, case.scheduler, -case.warmup
        self.windows = []
        for window in self.keys.get("power_windows", []):
            start, notice = tick_of(window["start"]), window.get("notice")
            known = start - round(float(notice.removesuffix("s")) * SECOND) if notice else -inf
            self.windows.append(Window(start, tick_of(window["end"]), window["kw"], known))
        edges = {at for pool in case.pools for at in pool.changes()} | {at for w in self.windows for at in w[:2]}
        self.changes = sorted(at for at in edges if self.capacities(at, inf) != self.capacities(at - 1, inf))
        self.learn()
        self.has_budget = bool(self.windows) or "power_budget_kw" in self.keys

        steps = [*self.keys.get("power_steps", []), "hold", "pause"]
        self.pauses = "pause" in steps[:-1]
        self.pauses_for_starts = steps.index("pause") < steps.index("hold")
        lowest_w = self.keys["lowest_cap_w"] if "cap" in steps else inf
        self.caps = [inf, *range(700, lowest_w, -35), lowest_w] if "cap" in steps else [inf]
        self.start_cap_w = lowest_w if "cap" in steps[: steps.index("hold")] else inf
        self.pause_cap_w = lowest_w if "cap" in steps[: steps.index("pause")] else inf
        self.cap_w, self.raise_from, self.wanted_cap_w, self.last_power = inf, -inf, inf, None

        self.runs = {job: Run(job) for job in case.jobs}
        self.holds, self.stopped, self.rejected = [], [], set()
        self.stops = Counter()  # by (cause, tenant)
        self.stopped_in = Counter()  # by what the job was doing

    def budget_kw(self, tick, now=inf):
        kws = (w.kw for w in self.windows if w.start <= tick < w.end and w.known <= now)
        return min(kws, default=self.keys.get("power_budget_kw", 10**9))

    def capacities(self, tick, now):
        idle_w = sum(pool.in_service(tick) * pool.idle_w for pool in self.case.pools)
        gpus = {pool.name: pool.in_service(tick) * pool.gpus for pool in self.case.pools}
        quotas = {tenant: tenant.quota_gpus for tenant in self.case.tenants}
        return gpus | quotas | {POWER: 1000 * self.budget_kw(tick, now) - idle_w}

    def learn(self):
        self.capacity_from = [(at, self.capacities(at, self.now)) for at in [-self.case.warmup, *self.changes]]

    def capacity(self, resource, tick):
        return next(amounts for at, amounts in reversed(self.capacity_from) if at <= tick)[resource]

    def watts(self, job, pool, cap_w):
        return counted_w(job, pool, cap_w, self.keys.get("power_rule"))

    def is_shed(self, job):
        return self.pauses_for_starts and job.tenant.preemptible

    def options(self, job, pools=None):
        """Each of `pools` that the job may use, with what it needs there and for how long."""
        for pool in [job.tie] if job.tie else self.case.pools:
            needs = {pool.name: job.gpus_in(pool)}
            needs |= {} if self.is_shed(job) else {POWER: self.watts(job, pool, self.start_cap_w)}
            needs |= {} if job.tenant.quota_gpus is None else {job.tenant: job.gpus_in(pool)}
            if pools is None or pool.name in pools:
                yield Option(pool, needs, self.runs[job].span(pool, self.start_cap_w))

    def least_free(self, resource, start, end, holds):
        """A job holds what it has now, and is expected to give it back at its limit."""
        return min(
            self.capacity(resource, tick)
            - sum(h.needs.get(resource, 0) for h in holds if tick == self.now or h.until > tick)
            for tick in [start, *(at for at in self.changes if start < at < end)]
        )

    def has_room(self, needs, start, span, holds):
        return all(need <= self.least_free(name, start, start + span, holds) for name, need in needs.items())

    def first_fit(self, needs, earliest, span, holds):
        later = sorted(at for at in [*self.changes, *(hold.until for hold in holds)] if at > earliest)
        starts = (at for at in [earliest, *later] if at <= self.case.length + 7 * DAY)
        return next((at for at in starts if self.has_room(needs, at, span, holds)), inf)

    def running(self):
        """In the order of their starts."""
        return [hold.run for hold in self.holds if hold.run]

    def would_be_paused(self, job, pool):
        if not self.is_shed(job):
            return False
        kept = [
            run for run in self.running() if not run.tenant.preemptible or run.tenant.priority >= job.tenant.priority
        ]
        watts = self.watts(job, pool, self.pause_cap_w) + self.drawn_w(kept, self.pause_cap_w)
        return any(run.is_paused for run in kept) or watts > self.capacity(POWER, self.now)

    def fits(self, job, option):
        return self.has_room(option.needs, self.now, option.span, self.holds) and not self.would_be_paused(
            job, option.pool
        )

    def can_ever_fit(self, job, option):
        pool, ticks = option.pool, [0, *(at for at in self.changes if 0 < at < self.case.length)]
        starts = (at for at in [self.now, *self.changes] if self.now <= at <= self.case.length + 7 * DAY)
        unpaused_w = self.watts(job, pool, self.pause_cap_w) if self.is_shed(job) else -inf
        return job.gpus_in(pool) <= max(map(pool.in_service, ticks)) * pool.gpus and any(
            self.has_room(option.needs, at, option.span, []) and unpaused_w <= self.capacity(POWER, at) for at in starts
        )

    def admit(self, job):
        if not any(self.can_ever_fit(job, option) for option in self.options(job)):
            self.rejected.add(job)
        return job not in self.rejected

    def start(self, job, option):
        self.runs[job].start(self.now, option.pool, self.cap_w)
        self.holds.append(Hold(option.needs, self.now + option.span, self.runs[job]))

    def stop(self, hold, cause):
        self.stopped_in["pause" if hold.run.is_paused else hold.run.kind] += 1
        hold.run.stop(self.now)
        self.holds.remove(hold)
        self.stopped.append(hold.run.job)
        self.stops[cause, hold.run.tenant] += self.now >= 0

    def in_order_of_preemption(self):
        holds = [hold for hold in reversed(self.holds) if hold.run and hold.run.tenant.preemptible]
        return sorted(holds, key=lambda hold: hold.run.tenant.priority)

    def preempt_for(self, job, option):
        victims = [hold for hold in self.in_order_of_preemption() if hold.run.tenant.priority < job.tenant.priority]
        gpus, left = {option.pool.name: job.gpus_in(option.pool)}, self.holds[:]
        while not self.has_room(option.needs, self.now, option.span, left):
            has_gpus = self.has_room(gpus, self.now, option.span, left)
            victim = next(
                (hold for hold in victims if hold in left and (has_gpus or hold.run.pool is option.pool)), None
            )
            if not victim:
                return False
            left.remove(victim)
        for hold in [hold for hold in self.holds if hold not in left]:
            self.stop(hold, "preemptions")
        return True

    def drawn_w(self, runs, cap_w):
        return sum(self.watts(run.job, run.pool, cap_w) for run in runs if not run.is_paused)

    def is_over(self, cap_w, more_w=0):
        return self.drawn_w(self.running(), cap_w) + more_w > self.capacity(POWER, self.now)

    def resume(self):
        """Returns whether any job went on."""
        paused = [hold for hold in self.in_order_of_preemption() if hold.run.is_paused]
        count = len(paused)
        while paused and not self.is_over(
            self.pause_cap_w, self.watts(paused[-1].run.job, paused[-1].run.pool, self.pause_cap_w)
        ):
            hold = paused.pop()
            hold.until += self.now - hold.run.since
            hold.run.catch_up(self.now)
            hold.run.is_paused, hold.run.cap_w = False, self.cap_w
        return len(paused) < count

    def keep_budget(self):
        for hold in self.in_order_of_preemption() if self.pauses else []:
            if not hold.run.is_paused and self.is_over(self.pause_cap_w):
                hold.run.catch_up(self.now)
                hold.run.is_paused = True
        highest_w = self.pause_cap_w if any(run.is_paused for run in self.running()) else inf
        self.wanted_cap_w = next((w for w in self.caps[:-1] if w <= highest_w and not self.is_over(w)), self.caps[-1])
        may_rise = self.now >= self.raise_from or self.capacity(POWER, self.now) != self.last_power
        self.last_power = self.capacity(POWER, self.now)
        if self.wanted_cap_w < self.cap_w or (self.wanted_cap_w > self.cap_w and may_rise):
            self.cap_w, self.raise_from = self.wanted_cap_w, self.now + 5 * MINUTE
            for run in self.running():
                if not run.is_paused and under_cap(run.job, run.pool, min(run.cap_w, self.cap_w))[0]:
                    run.catch_up(self.now)
                    run.cap_w = self.cap_w
