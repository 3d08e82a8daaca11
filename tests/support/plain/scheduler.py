"""The scheduling rules as the manual states them, with lists for all state and no thought for speed."""

from dataclasses import dataclass, field
from math import inf

from support.plain.backfill import Promise, backfill, earliest_gap
from support.plain.failures import failures_of
from support.plain.site import Hold, Site


@dataclass(eq=False)
class Lane:
    """A tenant's waiting jobs for the same pools. Those that are still in `stream` have not been seen."""

    pools: set
    stream: list
    view: list = field(default_factory=list)
    backlog: list = field(default_factory=list)


class PlainScheduler(Site):
    """Runs a case."""

    def __init__(self, case):
        super().__init__(case)
        self.policy, self.pools = self.keys["policy"], {pool.name for pool in case.pools}
        self.in_view = self.keys.get("backfill_depth", 500) + 1 if self.policy in ("easy", "conservative") else 0
        self.by_pool = self.keys.get("queues") == "per-pool" and len(case.pools) > 1
        self.streams = {tenant: sorted(jobs, key=lambda job: job.submit) for tenant, jobs in case.tenants.items()}
        self.order = {
            job: (-job.tenant.priority, job.limit if self.policy == "sjf" else 0, job.submit, index, place)
            for index, jobs in enumerate(self.streams.values())
            for place, job in enumerate(jobs)
        }
        self.sorts = self.by_pool or self.policy == "sjf"
        self.lanes = {} if self.sorts else {(t, None): Lane(self.pools, jobs) for t, jobs in self.streams.items()}
        self.failures = {pool.name: failures_of(case, pool) for pool in case.pools}
        self.plan = {}  # job: (start, option)
        self.promises = {}  # job: the first start that was reserved for it
        self.bound_ticks, self.next_pass = 0, self.now
        self.is_bound = self.is_overdue = self.has_resumed = False
        while self.now < case.length:
            self.run_tick()
        for run in self.running():
            run.step(self.now) if run.due() == self.now else run.catch_up(self.now)
        for job in [
            job for jobs in [*self.streams.values(), *(o.view + o.backlog for o in self.lanes.values())] for job in jobs
        ]:
            self.admit(job)

    def lane_of(self, job):
        tie = job.tie.name if self.by_pool and job.tie else None
        return self.lanes.setdefault((job.tenant, tie), Lane({tie} if tie else self.pools, []))

    def gather(self):
        for jobs in self.streams.values() if self.sorts else []:
            while jobs and jobs[0].submit <= self.now:
                job = jobs.pop(0)
                self.stopped += [job] * self.admit(job)
        while self.stopped:
            self.lane_of(self.stopped[-1]).backlog.append(self.stopped.pop())

    def behind_view(self, lane):
        lane.backlog.sort(key=self.order.get)
        return lane.backlog or (lane.stream if lane.stream and lane.stream[0].submit <= self.now else [])

    def first_jobs(self, lane):
        """The list whose first job is the lane's head."""
        if not self.in_view:
            return self.behind_view(lane)
        while (jobs := self.behind_view(lane)) and (
            len(lane.view) < self.in_view or self.order[jobs[0]] < self.order[lane.view[-1]]
        ):
            if self.admit(job := jobs.pop(0)):
                lane.view = sorted([*lane.view, job], key=self.order.get)
                lane.backlog += lane.view[self.in_view :]
                del lane.view[self.in_view :]
        return lane.view

    def try_head(self, job, pools):
        """Returns None if the job leaves the queue, and otherwise the pools that it waits for."""
        quota = job.tenant.quota_gpus
        free = inf if quota is None else self.least_free(job.tenant, self.now, self.now, self.holds)
        options = [option for option in self.options(job, pools) if job.gpus_in(option.pool) <= free]
        if chosen := next((option for option in options if self.fits(job, option)), None):
            return self.start(job, chosen)
        if not self.admit(job):
            return None
        hopeful = [option for option in options if self.can_ever_fit(job, option)]
        for option in hopeful:
            if not self.would_be_paused(job, option.pool) and self.preempt_for(job, option):
                return self.start(job, option)
        self.is_bound |= any(
            self.has_room({o.pool.name: job.gpus_in(o.pool)}, self.now, o.span, self.holds) for o in options
        )
        return {option.pool.name for option in hopeful}

    def still_open(self, pools, waits_for):
        return pools - waits_for if self.by_pool or not waits_for else set()

    def start_heads(self):
        """Returns each head that waits, with the pools that it waits for."""
        pools, waiting = self.pools, {}
        while pools:
            lists = [(self.first_jobs(lane), lane) for lane in self.lanes.values()]
            heads = [jobs for jobs, lane in lists if jobs and jobs[0] not in waiting and lane.pools & pools]
            if not heads:
                break
            jobs = min(heads, key=lambda jobs: self.order[jobs[0]])
            if (waits_for := self.try_head(jobs[0], pools)) is None:
                jobs.pop(0)
                self.gather()
            else:
                waiting[jobs[0]], pools = waits_for, self.still_open(pools, waits_for)
        return waiting

    def in_views(self):
        return sorted((job for lane in self.lanes.values() for job in lane.view), key=self.order.get)

    def easy(self, waiting):
        promises = {job: Promise(self, job, waits_for) for job, waits_for in waiting.items()}
        for job, promise in promises.items():
            self.promises.setdefault(job, promise.start)
        for job in self.in_views():
            if job not in waiting and backfill(self, job, promises.values()):
                self.lane_of(job).view.remove(job)

    def reserve(self, job):
        is_new = self.plan.pop(job, None) is None
        gap = earliest_gap(self, job, self.plan)
        if is_new and gap[0] > self.now:
            self.plan = {other: own for other, own in self.plan.items() if other.tenant.priority >= job.tenant.priority}
            gap = earliest_gap(self, job, self.plan)
        self.plan[job] = gap
        self.promises.setdefault(job, gap[0])

    def conservative(self, has_freed):
        pools, seen, held_up, self.is_overdue = self.pools, set(), set(), False
        for lane in self.lanes.values():
            self.first_jobs(lane)
        while job := next((job for job in self.in_views() if job not in seen), None):
            seen.add(job)
            lane = self.lane_of(job)
            if has_freed or job not in self.plan:
                self.reserve(job)
            start, option = self.plan[job]
            waits_for = set()
            if start == self.now and self.fits(job, option):
                waits_for = self.start(job, option)
            elif lane not in held_up:
                waits_for = {o.pool.name for o in self.options(job, pools) if self.fits(job, o)} or self.try_head(
                    job, pools
                )
            if waits_for is not None:
                held_up.add(lane)
                pools = self.still_open(pools, waits_for)
                self.is_overdue |= start == self.now
                continue
            lane.view.remove(job)
            del self.plan[job]
            if self.stopped:
                self.plan = {}
                self.gather()
                return self.conservative(has_freed)
            if lane not in held_up:
                self.first_jobs(lane)
        return min((start for start, _ in self.plan.values() if start > self.now), default=inf)

    def run_pass(self, has_freed, is_disturbed):
        has_resumed = self.resume() or self.has_resumed
        self.is_bound, self.next_pass = False, inf
        self.gather()
        if self.policy == "conservative":
            self.plan = {} if is_disturbed or has_resumed or self.is_overdue else self.plan
            self.next_pass = self.conservative(has_freed or has_resumed)
        elif (waiting := self.start_heads()) and self.policy == "easy":
            self.easy(waiting)
        # A job that arrives behind one that is out of view is no event.
        arrivals = (jobs[0].submit for jobs in self.streams.values() if jobs and jobs[0].submit > self.now)
        self.next_pass = min([self.next_pass, *arrivals])
        self.has_resumed = self.resume()

    def fail_nodes(self):
        failing = [(pool, each) for pool in self.case.pools for each in self.failures[pool.name] if each.at == self.now]
        for pool, failure in failing:
            holds = [
                hold
                for t in self.streams
                for hold in self.holds
                if hold.run and hold.run.tenant is t and hold.run.pool is pool
            ]
            line = [hold for hold in holds for _ in range(hold.needs[pool.name])]
            if failure.gpu < len(line):
                self.stop(line[failure.gpu], "interruptions")
            self.holds += [Hold({pool.name: pool.gpus}, self.now + failure.repair)] * (failure.repair > 0)
        return bool(failing)

    def run_tick(self):
        for run in self.running():
            if run.due() == self.now:
                run.step(self.now)
        count = len(self.holds)
        self.holds = [hold for hold in self.holds if (hold.run.end is None if hold.run else hold.until > self.now)]
        has_freed = len(self.holds) < count or self.now in self.changes
        is_disturbed = self.fail_nodes()
        if any(window.known == self.now for window in self.windows):
            self.learn()
            is_disturbed = True
        if has_freed or is_disturbed or self.now >= self.next_pass:
            self.run_pass(has_freed or is_disturbed, is_disturbed)
        self.keep_budget()

        events = [*self.changes, *(window.known for window in self.windows), self.next_pass, self.case.length]
        events += [hold.run.due() if hold.run else hold.until for hold in self.holds]
        events += [failure.at for failures in self.failures.values() for failure in failures]
        events += [self.raise_from] * (self.wanted_cap_w > self.cap_w)
        following = min(at for at in events if at > self.now)
        self.bound_ticks += max(following, 0) - max(self.now, 0) if self.is_bound else 0
        self.now = following

    @property
    def starts(self):
        """The first start of each job that had one, with its last pool."""
        return {job: (run.attempts[0][0], run.pool) for job, run in self.runs.items() if run.attempts}
