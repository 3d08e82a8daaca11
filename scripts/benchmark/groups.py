"""What is timed, and the targets that rest on it."""

import csv
import json
import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import inputs
from timing import OUT, Case, Target

FINE = "resolution=0.1s"


def on(name: str, threads: int) -> str:
    return f"{name}, {threads} thread{'s' * (threads > 1)}"


class Bench:
    """The cases that the chosen groups ask for. Asking twice gives the same one."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.build, self.folder = build, folder
        self.program = str(build / "wattyear")
        self.cases: dict[str, Case] = {}

    def add(self, case: Case) -> Case:
        return self.cases.setdefault(case.name, case)

    def run(self, name: str, *settings: str, threads: int = 2, scenario: str = "colocation") -> Case:
        words = [word for setting in settings for word in ("--set", setting)]
        command = [self.program, "run", scenario, *words, "--threads", str(threads), "--out", OUT]
        return self.add(Case(on(name, threads), command))

    @cached_property
    def year(self) -> Case:
        return self.run("the year")

    @cached_property
    def summary(self) -> Any:
        return json.loads(Case("", [*self.year.command, "--json"]).run(self.folder))

    @cached_property
    def baseline(self) -> Case:
        jobs = int(self.summary["jobs"]["submitted"])
        command = [sys.executable, str(Path(__file__).with_name("simpy_baseline.py"))]
        return self.add(
            Case("SimPy baseline, scaled to the year's jobs", command, reported=lambda text: float(text) * jobs)
        )

    @cached_property
    def samples(self) -> float:
        """The ticks of all the year's finished jobs."""
        Case("", [*self.year.command, "--jobs-csv"]).run(self.folder)
        with (self.folder / OUT / "jobs.csv").open() as file:
            rows = csv.DictReader(file)
            return 10 * sum(float(row["runtime_s"]) for row in rows if row["end_s"])

    def cache_limit(self, threads: int) -> Case:
        samples = self.samples
        name = on(f"cache-read limit for {samples:.3g} samples", threads)
        return self.add(Case(name, [str(self.build / "cache-limit"), str(samples)], {"OMP_NUM_THREADS": str(threads)}))


def ratio(slower: Case, faster: Case) -> Callable[[], float]:
    return lambda: slower.seconds / faster.seconds


def memory(case: Case) -> Callable[[], float]:
    return lambda: case.megabytes


def minutes(bench: Bench) -> list[Target]:
    bench.run("the year", threads=1)
    return [
        Target("the year: times faster than SimPy", ratio(bench.baseline, bench.year), at_least=100),
        Target("the year: MB", memory(bench.year), at_most=300),
    ]


def ticks(bench: Bench) -> list[Target]:
    one, two = (bench.run("the year at 0.1 s", FINE, threads=threads) for threads in (1, 2))
    return [
        Target("0.1 s, 1 thread: times the cache-read limit", ratio(one, bench.cache_limit(1)), at_most=3),
        Target("0.1 s, 2 threads: times the cache-read limit", ratio(two, bench.cache_limit(2)), at_most=3),
        Target("0.1 s: 2 threads against 1", ratio(one, two), at_least=1.7),
    ]


def scale(bench: Bench) -> list[Target]:
    bench.run("ten years", "period.end=2028-01-01")
    bench.run("10 times the fleet", "fleet.h100.nodes=28400")
    huge = bench.run("100 times the fleet", "fleet.h100.nodes=284000")
    return [
        Target("100 times the fleet: times the year", ratio(huge, bench.year), at_most=110),
        Target("100 times the fleet: MB", memory(huge), at_most=1000),
    ]


def policies(bench: Bench) -> list[Target]:
    targets = []
    for policy, speedup in (("fifo", 0), ("sjf", 40), ("easy", 20), ("conservative", 10)):
        setting = f"scheduler.policy={policy}"
        if speedup:
            year = bench.run(f"the year under {policy}", setting)
            targets.append(Target(f"{policy}: times faster than SimPy", ratio(bench.baseline, year), at_least=speedup))
        overloaded = (setting, "jobs.utilization=1.5")
        half = bench.run(f"half a year at 150 % under {policy}", *overloaded, "period.end=2018-07-02T12:00")
        whole = bench.run(f"the year at 150 % under {policy}", *overloaded)
        targets.append(
            Target(f"{policy} at 150 %: a year against half (4 is quadratic)", ratio(whole, half), at_most=3)
        )
    return targets


def running_jobs(bench: Bench) -> list[Target]:
    def stopped(name: str, utilization: float, *more: str) -> Case:
        return bench.run(
            name,
            "fleet.h100.failures={per_1000_node_days: 4, repair: 2h}",
            f"jobs.utilization={utilization}",
            "jobs.preemptible=true",
            "jobs.checkpoint={every: 1h, takes: 1min, restart: 2min}",
            "tenants.urgent={utilization: 0.1, priority: 1}",
            *more,
        )

    year = stopped("the year with failures, saves and pre-emption", 0.7)
    half = stopped("half of that year at 150 %", 1.4, "period.end=2018-07-02T12:00")
    whole = stopped("that year at 150 %", 1.4)
    windows = 'power_windows: [{kw: 4000, end: 2018-12-15, days: [tue, thu], from: "15:00", to: "19:00"}]'
    steps = f"scheduler={{power_steps: [cap, pause], lowest_cap_w: 400, {windows}}}"
    curtailed = bench.run("the year with 100 windows, capped and paused", "jobs.preemptible=true", steps)
    return [
        Target("failures, saves and pre-emption: times the year", ratio(year, bench.year), at_most=2.5),
        Target("the same at 150 %: a year against half (4 is quadratic)", ratio(whole, half), at_most=3),
        Target("100 windows with cap and pause: times the year", ratio(curtailed, bench.year), at_most=3),
        Target("100 windows with cap and pause: MB", memory(curtailed), at_most=400),
    ]


def sheets(bench: Bench) -> list[Target]:
    workbook, table = inputs.workbook_and_table(bench.folder)
    unpacking, reading = (
        bench.add(
            Case(f"reading {inputs.SHEET_ROWS:,} rows of {path.suffix}", [bench.program, "trace", "info", str(path)])
        )
        for path in (workbook, table)
    )
    return [Target("a sheet: times the same rows as CSV", ratio(unpacking, reading), at_most=15)]


def readers(bench: Bench) -> list[Target]:
    power = inputs.power_log(bench.folder)
    megabytes = power.stat().st_size / 1e6
    command = [bench.program, "trace", "import", str(power), "--name", "mine", "--out", "library.h5", "--force"]
    importing = bench.add(Case(f"importing {megabytes:.0f} MB of power readings", command))

    log = f"jobs.log={inputs.job_log(bench.folder)}"
    reading = bench.add(Case("reading a log of 10 million jobs", [bench.program, "check", "--set", log]))
    running = bench.run("running that log", log)
    return [
        Target("import: MB a second", lambda: megabytes / importing.seconds, at_least=50),
        Target("log: million rows read a second", lambda: inputs.LOG_ROWS / 1e6 / reading.seconds, at_least=1),
        Target("log: MB", memory(running), at_most=1000),
    ]


def job_power(bench: Bench) -> list[Target]:
    file = json.dumps(str(inputs.measured_log(bench.folder)))
    trace, power = "trace: llama2_70b_lora_16n_10742842", "columns: {node_w: mean}"
    plain = bench.run("a million jobs with one trace", f"jobs={{log: {{file: {file}, {trace}}}}}")
    flat = bench.run("a million jobs, each with its power", f"jobs={{log: {{file: {file}, {power}}}}}")
    both = bench.run("a million jobs, each scaling the trace", f"jobs={{log: {{file: {file}, {trace}, {power}}}}}")
    return [
        Target("each job's own power: times one trace", ratio(flat, plain), at_most=2),
        Target("each job scaling the trace: times one trace", ratio(both, plain), at_most=2),
    ]


def measured(bench: Bench) -> list[Target]:
    file = Path(os.environ.get("WATTYEAR_REFERENCE_DATA", "."), "traces/nlr/llama2_lora_16node_0p2s.csv").resolve()
    if not file.exists():
        print("WATTYEAR_REFERENCE_DATA lacks the recorded trace, so its year is not timed", file=sys.stderr)
        return []
    trace = f"traces.llama={{file: {json.dumps(str(file))}, nodes: 16, time: time_s, power: total_W}}"
    year = bench.run("a year of one recorded trace", trace, "jobs.mix={llama: 1}")
    return [Target("a recorded trace: times the built-in year", ratio(year, bench.year), at_most=1)]


def additions(bench: Bench) -> list[Target]:
    inference = bench.run("the inference year", scenario="inference")
    plant = bench.run("the year with a plant", "facility.plant=reference", "facility.weather=temperate")
    tariff = bench.run("the year with a tariff", f"tariff={Path(__file__).with_name('tariff.yaml')}")
    return [
        Target("inference: times the colocation year", ratio(inference, bench.year), at_most=1),
        Target("a plant: times the year without", ratio(plant, bench.year), at_most=1.5),
        Target("a tariff: times the year without", ratio(tariff, bench.year), at_most=1.2),
    ]


def campus(bench: Bench) -> list[Target]:
    year = bench.run("the year of ai-campus", scenario="ai-campus")
    fine = bench.run("the year of ai-campus at 0.1 s", FINE, scenario="ai-campus")
    return [
        Target("ai-campus: times the colocation year", ratio(year, bench.year), at_most=2),
        Target(
            "ai-campus at 0.1 s: times colocation at 0.1 s",
            ratio(fine, bench.run("the year at 0.1 s", FINE)),
            at_most=2,
        ),
    ]


def cap(bench: Bench) -> list[Target]:
    capped = bench.run("the year under a cap of 500 W", "fleet.h100.gpu_limits.cap_w=500")
    return [Target("a constant cap: times the year without", ratio(capped, bench.year), at_most=1.3)]


def grid(bench: Bench) -> list[Target]:
    rules = (
        "grid.rules={texas: ercot, slow: {ramp_kw_per_min: 20000, over: 10min}, hum: {rms_kw: 5000, band_hz: [0.1, 2]}}"
    )
    racks = "power_kw: 100000, energy_kwh: 2000, efficiency: 0.98, start_share: 0.5"
    yard = "power_kw: 9000, energy_kwh: 36000, efficiency: 0.93, shave_to_kw: 150000"
    stores = f"storage={{racks: {{{racks}, smooth: {{swing_kw: 10000, within: 5s}}}}, yard: {{{yard}}}}}"
    campus = bench.run("ai-campus at 0.1 s, with 3 rules and 2 stores", FINE, rules, stores, scenario="ai-campus")
    tariff = f"tariff={Path(__file__).with_name('tariff.yaml')}"
    battery = "storage.yard={power_kw: 1000, energy_kwh: 4000, efficiency: 0.93, cut_bill: foresight}"
    billed, cut = bench.run("the year with a tariff", tariff), bench.run("the year with cut_bill", tariff, battery)
    fine = bench.run("the year at 0.1 s", FINE)
    return [
        Target("ai-campus with rules and stores: times the year at 0.1 s", ratio(campus, fine), at_most=1),
        Target("cut_bill adds: times the year", lambda: (cut.seconds - billed.seconds) / bench.year.seconds, at_most=2),
    ]


def sweeps(bench: Bench) -> list[Target]:
    def sweep(seeds: int, threads: int) -> Case:
        options = ["--vary", "jobs.utilization=0.05:1:0.05", "--seeds", str(seeds), "--threads", str(threads)]
        return bench.add(
            Case(on(f"a sweep of {20 * seeds} years", threads), [bench.program, "sweep", *options, "--out", OUT])
        )

    few, one, two = sweep(1, 2), sweep(5, 1), sweep(5, 2)
    return [
        Target("100 years: times one run", ratio(two, bench.year), at_most=90),
        Target("100 years: 2 threads against 1", ratio(one, two), at_least=1.7),
        Target("100 years: memory against that of 20", lambda: two.megabytes / few.megabytes, at_most=1.25),
    ]


def uncertainty(bench: Bench) -> list[Target]:
    ranges = (
        "uncertain=[{key: jobs.utilization, low: 0.7, likely: 0.8, high: 0.9}, "
        "{key: fleet.h100.idle_w, low: 380, high: 460}]"
    )
    ends = ["--threads", "2", "--out", OUT]
    drawn = bench.add(Case(on("200 uncertain years", 2), [bench.program, "uncertainty", "--set", ranges, *ends]))
    swept = bench.add(Case(on("a sweep of 200 seeds", 2), [bench.program, "sweep", "--seeds", "200", *ends]))
    return [Target("200 uncertain years: times a sweep of as many", ratio(drawn, swept), at_most=1.1)]


def python(bench: Bench) -> list[Target]:
    here = Path(__file__).resolve()
    env = {"PYTHONPATH": str(here.parents[2] / "python"), "WATTYEAR_LIBRARY": str(bench.build / "libwattyear.so")}
    command = [sys.executable, str(here.with_name("from_python.py"))]
    year = bench.add(Case(on("the year from Python", 2), [*command, "year"], env, reported=float))

    def of_100_000(text: str) -> float:
        return float(text) * 100_000

    policy = bench.add(Case("100,000 jobs under a policy in Python", [*command, "policy"], env, of_100_000))
    simpy = [sys.executable, str(here.with_name("simpy_baseline.py"))]
    baseline = bench.add(Case("SimPy baseline, 100,000 jobs", simpy, reported=of_100_000))
    return [
        Target("wattyear.run: times the program", ratio(year, bench.year), at_most=1.1),
        Target("a policy in Python: times SimPy", ratio(policy, baseline), at_most=1),
    ]


GROUPS = {
    group.__name__: group
    for group in (
        minutes,
        ticks,
        scale,
        policies,
        running_jobs,
        readers,
        sheets,
        job_power,
        measured,
        additions,
        grid,
        campus,
        cap,
        sweeps,
        python,
        uncertainty,
    )
}
