"""The reservations of EASY and of conservative backfill, each found by trying every time at which anything changes."""

from math import inf

from support.cases import DAY
from support.plain.site import POWER


class Promise:
    """What EASY reserves for a head that waits for some pools, or without any, for its quota."""

    def __init__(self, site, job, waits_for):
        self.site, self.start, self.spare, self.spare_now, self.lacks_room = site, inf, {}, {}, False
        tenant, holds = job.tenant, site.holds
        if not waits_for:
            free = inf if tenant.quota_gpus is None else site.least_free(tenant, site.now, site.now, holds)
            gpus = [job.gpus_in(option.pool) for option in site.options(job) if job.gpus_in(option.pool) > free]
            if gpus and (start := site.first_fit({tenant: min(gpus)}, site.now + 1, 1, holds)) < inf:
                self.start, self.spare = start, {tenant: site.least_free(tenant, start, start, holds) - min(gpus)}
        for pool, needs, span in site.options(job, waits_for):
            shared = {name: need for name, need in needs.items() if name is not tenant}
            if (start := site.first_fit(shared, site.now + 1, span, holds)) < self.start:
                self.start, self.lacks_room = start, site.would_be_paused(job, pool)
                self.spare = {name: site.least_free(name, start, start + span, holds) - shared[name] for name in shared}
                if tenant in needs:
                    self.spare_now = {tenant: site.least_free(tenant, site.now, site.now, holds) - needs[tenant]}

    def shares(self, option):
        """Each amount that a job takes from, with what it takes."""
        amounts = [self.spare_now] + [self.spare] * (self.site.now + option.span > self.start)
        return [(spare, name, need) for spare in amounts for name, need in option.needs.items() if name in spare]


def backfill(site, job, promises):
    for option in site.options(job):
        shares = [share for promise in promises for share in promise.shares(option)]
        is_held = site.is_shed(job) and any(promise.lacks_room for promise in promises)
        if not is_held and all(need <= spare[name] for spare, name, need in shares) and site.fits(job, option):
            for spare, name, need in shares:
                spare[name] -= need
            site.start(job, option)
            return True
    return False


def earliest_gap(site, job, plan):
    """The (start, option) of the job's earliest start that delays no reservation of `plan`."""
    spans = [(site.now, hold.until, hold.needs) for hold in site.holds if hold.until > site.now]
    spans += [(start, start + option.span, option.needs) for start, option in plan.values() if option]
    ticks = sorted(
        {site.now} | {at for at in site.changes if at > site.now} | {at for span in spans for at in span[:2]}
    )

    def lacks(at, needs):
        taken = [held for start, end, held in spans if start <= at < end]
        return any(
            need + sum(held.get(name, 0) for held in taken) > site.capacity(name, at) for name, need in needs.items()
        )

    best = inf, None
    for option in site.options(job):
        needs = {name: need for name, need in option.needs.items() if name != POWER or site.has_budget}
        start = None
        for at in ticks:
            if start is not None and at >= start + option.span:
                break
            start = None if lacks(at, needs) else at if start is None else start
        if start is not None and start < best[0] and start <= site.case.length + 7 * DAY:
            best = start, option
    return best
