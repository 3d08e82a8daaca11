"""Small sites as plain Python values, which both the program and the tests' own models are given. Times are ticks."""

import csv
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import ceil

import numpy as np
import yaml

SECOND, MINUTE, HOUR, DAY = 10, 600, 36_000, 864_000
START = datetime(2018, 1, 1)


def stamp(tick):
    return (START + timedelta(milliseconds=100 * int(tick))).isoformat()


def tick_of(timestamp):
    return (datetime.fromisoformat(timestamp.removesuffix("Z")) - START) // timedelta(milliseconds=100)


def seconds(ticks):
    return f"{ticks / SECOND:.1f}"


@dataclass
class Pool:
    name: str
    nodes: int
    gpus: int = 4
    idle_w: int = 400
    rated_w: int = 4000
    gpu_tdp_w: int = 700
    waves: list = field(default_factory=list)  # of (tick, nodes); a retirement is negative
    maintenance: list = field(default_factory=list)  # of (start, end, nodes)
    speed: float = 1
    failure_rate: float = 0  # a 1,000 node-days
    repair: tuple = (0, 0)  # its median and its mean
    outages: list = field(default_factory=list)  # of (start, end), in place of a rate

    def in_service(self, ticks):
        """The nodes at one tick, or at each of an array of them."""
        nodes = self.nodes + 0 * ticks + sum(count * (ticks >= at) for at, count in self.waves)
        nodes -= sum(count * ((start <= ticks) & (ticks < end)) for start, end, count in self.maintenance)
        return nodes * (nodes > 0)

    def changes(self):
        return [at for at, _ in self.waves] + [at for window in self.maintenance for at in window[:2]]

    def write_failures(self, folder):
        if self.outages:
            rows = (f"{seconds(start)},{seconds(end)}\n" for start, end in self.outages)
            (folder / f"{self.name}-faults.csv").write_text("start,end\n" + "".join(rows))
            return {"file": f"{self.name}-faults.csv"}
        repair = {"median": seconds(self.repair[0]) + "s", "mean": seconds(self.repair[1]) + "s"}
        return {"per_1000_node_days": self.failure_rate, "repair": repair} if self.failure_rate else None

    def keys(self):
        return {key: getattr(self, key) for key in ("nodes", "gpus", "idle_w", "rated_w", "gpu_tdp_w", "speed")} | {
            "deployments": [{"date": stamp(at), "nodes": count} for at, count in self.waves if count > 0],
            "retirements": [{"date": stamp(at), "nodes": -count} for at, count in self.waves if count < 0],
            "maintenance": [{"start": stamp(a), "end": stamp(b), "nodes": count} for a, b, count in self.maintenance],
        }


@dataclass
class Trace:
    name: str
    watts: np.ndarray  # of the whole job in each tick; whole numbers, which a file holds exactly
    nodes: int = 1
    gpus: int | None = None
    loop: tuple | None = None

    @property
    def gpu_watts(self):
        return self.watts * 3 // 4

    def played(self, ticks):
        """The sample that a job plays in each of its first `ticks`."""
        steady = np.arange(*(self.loop or (0, len(self.watts))))
        return np.concatenate([np.arange(len(self.watts)), np.tile(steady, ticks // len(steady) + 1)])[:ticks]

    def gpus_on(self, pool):
        return self.gpus or self.nodes * pool.gpus

    def write(self, folder):
        rows = (f"{seconds(i)},{w},{g}\n" for i, (w, g) in enumerate(zip(self.watts, self.gpu_watts, strict=True)))
        (folder / f"{self.name}.csv").write_text("time_s,total_W,gpu_W\n" + "".join(rows))
        keys = {"file": f"{self.name}.csv", "nodes": self.nodes, "power": "total_W", "gpu_power": "gpu_W"}
        return keys | {"gpus": self.gpus, "loop": self.loop and [tick / SECOND for tick in self.loop]}


def flat(name, watts):
    return Trace(name, np.full(SECOND, watts))


@dataclass(eq=False)
class Tenant:
    name: str
    priority: int = 0
    quota_gpus: int | None = None
    preemptible: bool = False
    every: int = 0  # the rest are of its checkpoints
    takes: int = 0
    restart: int = 0
    node_w: int | None = None

    def keys(self):
        times = {key: seconds(getattr(self, key)) + "s" for key in ("every", "takes", "restart") if getattr(self, key)}
        checkpoint = times | {"node_w": self.node_w} if times else None
        return {key: getattr(self, key) for key in ("priority", "quota_gpus", "preemptible")} | {
            "checkpoint": checkpoint
        }


JOBS = Tenant("jobs")


@dataclass(eq=False)
class Job:
    submit: int
    runtime: int
    nodes: float
    trace: Trace
    limit: int | None = None  # by default, its run time
    tie: Pool | None = None
    tenant: Tenant = JOBS

    def __post_init__(self):
        self.limit = self.limit or self.runtime

    def gpus_in(self, pool):
        return ceil(self.nodes * pool.gpus)


@dataclass
class Case:
    """Each tenant's jobs have ids from 1, in the order of the list."""

    length: int
    pools: list
    jobs: list
    warmup: int = 0
    scheduler: dict = field(default_factory=dict)

    @property
    def traces(self):
        return list({job.trace.name: job.trace for job in self.jobs}.values())

    @property
    def tenants(self):
        """Each with its jobs, in the order of their names, of which `jobs` must be the first."""
        tenants = sorted({job.tenant for job in self.jobs}, key=lambda tenant: tenant.name)
        return {tenant: [job for job in self.jobs if job.tenant is tenant] for tenant in tenants}

    @staticmethod
    def write_jobs(folder, name, jobs):
        if any(job.tie for job in jobs):  # which a plain log cannot say
            return {
                "list": [
                    {key: seconds(getattr(job, key)) + "s" for key in ("submit", "runtime", "limit")}
                    | {"nodes": job.nodes, "trace": job.trace.name, "pool": job.tie and job.tie.name}
                    for job in jobs
                ]
            }
        rows = (
            f"{seconds(job.submit)},{job.nodes},{seconds(job.runtime)},{seconds(job.limit)},{job.trace.name}\n"
            for job in jobs
        )
        (folder / f"{name}.csv").write_text("submit,nodes,runtime,limit,trace\n" + "".join(rows))
        return {"log": {"file": f"{name}.csv"}}

    def write(self, folder):
        """Writes the scenario and its inputs, and returns the scenario's path."""
        tenants = {t.name: self.write_jobs(folder, t.name, jobs) | t.keys() for t, jobs in self.tenants.items()}
        scenario = {
            "period": {"start": stamp(0), "end": stamp(self.length), "warmup": seconds(self.warmup) + "s"},
            "fleet": {pool.name: pool.keys() | {"failures": pool.write_failures(folder)} for pool in self.pools},
            "traces": {trace.name: trace.write(folder) for trace in self.traces},
            "jobs": tenants.pop("jobs", None),
            "tenants": tenants or None,
            "scheduler": self.scheduler,
        }
        (folder / "case.yaml").write_text(yaml.safe_dump(scenario, sort_keys=False))
        return folder / "case.yaml"


def job_rows(run, tenant="jobs"):
    """A tenant's rows of jobs.csv by id. `submit`, `start`, `end`, `runtime` and `limit` are ticks, or None."""
    with open(run.folder / "jobs.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["tenant"] == tenant]
    for row in rows:
        for key in ("submit", "start", "end", "runtime", "limit"):
            row[key] = round(float(row[key + "_s"]) * SECOND) if row[key + "_s"] else None
    return {int(row["id"]): row for row in rows}


def settings(**values):
    """`settings(period__end="2018-01-02")` is the words `--set period.end=2018-01-02`."""
    return [word for key, value in values.items() for word in ("--set", f"{key.replace('__', '.')}={value}")]
