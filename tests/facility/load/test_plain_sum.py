"""Seeded random sites against a plain tick-by-tick sum, at both resolutions."""

from functools import cache, partial

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.cases import DAY, HOUR, MINUTE, SECOND, Case, Job, Pool, Trace, job_rows, settings, tick_of
from support.plain_load import PlainLoad, extremes, means, welch, widest_swing
from support.program import simulate_into

# The integrators cut time into windows of 1 to 12 such blocks, and blocks into tiles.
BLOCK, TILE = 128 * MINUTE, 1024
WINDOWS = {"100ms": 1, "1s": SECOND, "10s": 10 * SECOND, "1min": MINUTE, "15min": 15 * MINUTE, "1h": HOUR}


def random_traces(rng, pool):
    """Noise from below idle to the rating, so that a sample out of place shows. Loops are of every kind of length."""
    shapes = [(2, None), (37, None), (MINUTE, None), (TILE, (TILE - 1, TILE)), (700, (100, 107)), (2500, (300, 800))]
    shapes += [(3000, (0, TILE)), (5003, (1111, 4000)), (4 * MINUTE, (MINUTE, 3 * MINUTE))]
    traces = []
    for number, (length, loop) in enumerate(shapes):
        nodes = int(rng.integers(1, 5))
        watts = rng.integers(nodes * pool.idle_w // 2, nodes * pool.rated_w, length)
        traces.append(Trace(f"trace{number}", watts, nodes, nodes * pool.gpus if number % 2 else None, loop))
    return traces


def random_jobs(rng, traces, count, span, longest, sizes):
    jobs = []
    for submit in rng.integers(*span, count).tolist():
        trace = traces[rng.integers(len(traces))]
        runtimes = [1, len(trace.watts), len(trace.watts) + 1, MINUTE, *(longest ** rng.random(2)), longest]
        grid = (1, 1, 1, 1, MINUTE, TILE)[rng.integers(6)]
        submit = max(submit // grid * grid, span[0])
        jobs.append(Job(submit, int(runtimes[rng.integers(len(runtimes))]), sizes[rng.integers(len(sizes))], trace))
    return jobs


def one_pool(rng, pool, length, count, longest, sizes):
    return Case(length, [pool], random_jobs(rng, random_traces(rng, pool), count, (0, length), longest, sizes))


def changing_pools(rng):
    """Two windows. The jobs of the warm-up are so few that each starts at once, in the first pool."""
    length, warmup = 13 * BLOCK + 1234, 3 * HOUR + 7
    pools = [
        Pool("first", 12, waves=[(5 * HOUR + 3, 5), (12 * BLOCK, -4)]),
        Pool("second", 0, 8, 900, 9000, 1000, [(HOUR + 11, 6)], [(DAY - 77, 12 * BLOCK + 301, 4)]),
        Pool("third", 5, 3, 250, 3500, maintenance=[(2 * HOUR + 1, 2 * HOUR + 9, 5), (9 * HOUR, 11 * HOUR, 2)]),
    ]
    traces = random_traces(rng, pools[0])
    early = [Job(-warmup, 2 * DAY, 1, traces[7]), Job(-HOUR - 1, HOUR + 2, 2, traces[5]), Job(-9, 9, 1, traces[1])]
    early += random_jobs(rng, traces, 5, (-warmup, 0), 4 * HOUR, [0.25, 1])
    return Case(
        length, pools, early + random_jobs(rng, traces, 500, (0, length), HOUR, [0.25, 0.5, 1, 2.75, 6]), warmup
    )


def short(length):
    return partial(one_pool, pool=Pool("only", 40), length=length, count=30, longest=length + 50, sizes=[0.5, 1, 3])


CASES = {
    "changing pools": changing_pools,
    # So many jobs that each block is a window.
    "crowded": partial(
        one_pool, pool=Pool("only", 400), length=2 * BLOCK + 9001, count=20_000, longest=3000, sizes=[0.25, 1, 4]
    ),
    # Jobs on both sides of the most GPUs that the 0.1 s pass adds up as integers, and on a tenth of the fleet.
    "10 GW": partial(
        one_pool,
        pool=Pool("only", 2_500_000),
        length=BLOCK + 5000,
        count=1500,
        longest=9000,
        sizes=[0.25, 128, 128.25, 256, 8191, 250_000],
    ),
    "130 kW racks": partial(
        one_pool,
        pool=Pool("only", 3, 72, 15_000, 130_000, 1400),
        length=BLOCK + 1,
        count=80,
        longest=9000,
        sizes=[1 / 128, 0.125, 1, 2],
    ),
    "one 300 W node": partial(
        one_pool, pool=Pool("only", 1, 1, 20, 300, 250), length=BLOCK, count=60, longest=4000, sizes=[1]
    ),
    "0.7 s": short(7),
    "61.3 s": short(613),
    "31 min": short(31 * MINUTE),
}


class Trial:
    """A case, its plain sum, and its runs with any step, resolution and threads."""

    def __init__(self, case, folder):
        self.case, self.folder, self.scenario = case, folder, case.write(folder)
        self.runs = {}
        self.rows = job_rows(simulate_into(folder / "jobs", self.scenario, "--jobs-csv", "--threads", 1))
        pools = {pool.name: pool for pool in case.pools}
        starts = [(job, job.submit, case.pools[0]) for job in case.jobs if job.submit < 0]
        started = {number: row for number, row in self.rows.items() if row["pool"]}
        starts += [(case.jobs[number - 1], row["start"], pools[row["pool"]]) for number, row in started.items()]
        self.plain = PlainLoad(case, starts)
        self.close = {"abs": 1e-4 * self.plain.rated_kw.min()}

    def run(self, resolution, step, threads=1):
        out = self.folder / f"{resolution}-{step}-{threads}"
        if out not in self.runs:
            words = settings(resolution=resolution, step=step)
            self.runs[out] = simulate_into(out, self.scenario, *words, "--threads", threads)
        return self.runs[out]

    def assert_close(self, actual, expected):
        """Within 0.01 % of the rated power."""
        assert_allclose(actual, expected, rtol=0, atol=self.close["abs"])


@pytest.fixture(scope="module")
def trial_of(tmp_path_factory):
    @cache
    def make(name):
        return Trial(CASES[name](np.random.default_rng(list(CASES).index(name))), tmp_path_factory.mktemp("load"))

    return make


@pytest.fixture(params=CASES)
def trial(request, trial_of):
    return trial_of(request.param)


def curve(run, name):
    with h5py.File(run.folder / "result.h5") as file:
        return (
            {column: values[:] for column, values in file["tables"][name].items()} if name in file["tables"] else None
        )


@pytest.mark.parametrize(("step", "ticks"), [("1min", MINUTE), ("7min", 7 * MINUTE)])
def test_every_step_equals_the_plain_sum(trial, step, ticks):
    run, plain = trial.run("1min", step), trial.plain
    assert_allclose(run.series("it_kw"), means(plain.kw, ticks), rtol=1e-6)
    assert_allclose(run.series("busy_nodes"), means(plain.busy_nodes, ticks), rtol=1e-6, atol=1e-9)
    assert run["it.energy_mwh"] == pytest.approx(plain.kw.sum() / HOUR / 1000, rel=1e-6)
    if ticks > MINUTE:
        least, most = extremes(means(plain.kw, MINUTE), ticks // MINUTE)
        assert_allclose([run.series("it_min_kw"), run.series("it_max_kw")], [least, most], rtol=1e-6)
    if np.ptp(plain.nodes):
        assert_allclose(run.series("nodes_in_service"), means(plain.nodes, ticks), rtol=1e-9)
        assert_allclose(run.series("rated_kw"), means(plain.rated_kw, ticks), rtol=1e-9)


@pytest.mark.parametrize(("step", "ticks"), [("0.1s", 1), ("2.5s", 25), ("1min", MINUTE)])
def test_every_tick_and_each_steps_extremes_agree_with_the_plain_sum(trial, step, ticks):
    run, plain = trial.run("0.1s", step), trial.plain
    trial.assert_close(run.series("it_kw"), means(plain.kw, ticks))
    trial.assert_close([run.series("it_min_kw"), run.series("it_max_kw")], extremes(plain.kw, ticks))
    assert_allclose(run.series("busy_nodes"), means(plain.busy_nodes, ticks), rtol=1e-6, atol=1e-9)
    stored = np.repeat(run.series("it_kw"), ticks)[: trial.case.length]
    assert stored.sum() == pytest.approx(plain.kw.sum(), rel=1e-4)


def test_no_figure_depends_on_the_step_or_the_resolution(trial):
    coarse, fine = trial.run("1min", "1min"), trial.run("0.1s", "1min")
    assert_allclose(fine.series("it_kw"), coarse.series("it_kw"), rtol=1e-4)
    for other in trial.run("1min", "7min"), fine, trial.run("0.1s", "0.1s"), trial.run("0.1s", "2.5s"):
        for group in "it", "utilization", "duty_factor", "jobs":
            assert other[group] == coarse[group]
        assert other["it.peak_kw"] == other["peaks_kw.1min"]


def test_peaks_their_times_and_ramps_are_those_of_the_plain_sum(trial):
    run = trial.run("0.1s", "1min")
    for name, window in WINDOWS.items():
        kw = means(trial.plain.kw, window)[: trial.case.length // window if window > MINUTE else None]
        close = trial.close if window < MINUTE else {"abs": 1e-6 * trial.plain.kw.max()}
        if len(kw) > 0:
            index, off_grid = divmod(tick_of(run["peak_times"][name]), window)
            assert off_grid == 0
            assert [run["peaks_kw"][name], kw[index]] == pytest.approx([kw.max()] * 2, **close)
        else:
            assert f"peaks_kw.{name}" in run["absent"]
        if len(kw) > 1:
            ramps = {"rise": max(np.diff(kw).max(), 0), "fall": max(-np.diff(kw).min(), 0)}
            assert run["ramps_kw"][name] == pytest.approx(ramps, **close)
        else:
            assert f"ramps_kw.{name}.rise" in run["absent"]


def test_peaks_never_rise_with_a_longer_window_or_pass_the_ceiling(trial):
    run, case = trial.run("0.1s", "1min"), trial.case
    peaks = [run["peaks_kw"][name] for name in WINDOWS if name in run["peaks_kw"]]
    assert max(np.diff([run["it.ceiling_kw"], *peaks])) <= trial.close["abs"]
    ceiling_w = 0
    for pool in case.pools:
        node_w = max(trace.watts.max() * pool.gpus / trace.gpus_on(pool) for trace in case.traces)
        ceiling_w += max(node_w, pool.idle_w) * trial.plain.in_service[pool.name]
    assert run["it.ceiling_kw"] == pytest.approx(ceiling_w.max() / 1000)


def test_swings_are_the_widest_range_within_any_span(trial):
    swings = {name: widest_swing(trial.plain.kw, WINDOWS[name]) for name in ("1s", "10s", "1min")}
    found = trial.run("0.1s", "1min")["swings_kw"]
    assert {span: found[span] for span in swings} == pytest.approx(swings, **trial.close)


def assert_excerpt_surrounds_the_peak(trial):
    run, length = trial.run("0.1s", "1min"), trial.case.length
    excerpt, peak = curve(run, "peak_excerpt"), tick_of(run["peak_times.100ms"])
    ticks = np.arange(min(10 * MINUTE, length)) + max(min(peak - 5 * MINUTE, length - 10 * MINUTE), 0)
    assert_allclose(excerpt["time_s"], (ticks - peak) / SECOND)
    trial.assert_close(excerpt["it_kw"], trial.plain.kw[ticks])


def test_the_excerpt_is_the_ten_minutes_around_the_peak(trial):
    assert_excerpt_surrounds_the_peak(trial)


def test_the_spectrum_is_welchs(trial):
    run, length = trial.run("0.1s", "1min"), trial.case.length
    if length < 16:
        assert "spectrum.peak_hz" in run["absent"]
        return
    segment = min(4096, 2 ** int(np.log2(length)))
    hz, density = welch(trial.plain.kw, segment, min(int(np.ceil(2 * length / segment)) - 1, 512))
    hz, density, found = hz[hz >= 0.01], density[hz >= 0.01], curve(run, "spectral_density")
    assert_allclose(found["frequency_hz"], hz)
    assert_allclose(found["kw2_per_hz"], density, rtol=1e-3, atol=1e-4 * np.median(density))
    assert run["spectrum.peak_hz"] == hz[density.argmax()]
    assert run["spectrum.rms_kw"] == pytest.approx(np.sqrt(density.sum() * SECOND / segment), rel=1e-4)


def test_power_figures_follow_their_definitions(trial):
    run, plain = trial.run("1min", "1min"), trial.plain
    minutes = means(plain.kw, MINUTE)
    expected = {
        "mean_kw": plain.kw.mean(),
        "std_kw": np.repeat(minutes, MINUTE)[: trial.case.length].std(),
        "median_kw": np.median(minutes),
        "p90_kw": np.quantile(minutes, 0.9),
        "peak_kw": minutes.max(),
        "rated_kw": plain.rated_kw.mean(),
        "nameplate_mwh": plain.rated_kw.sum() / HOUR / 1000,
        "capacity_factor": plain.kw.mean() / plain.rated_kw.mean(),
        "peak_factor": minutes.max() / plain.rated_kw.max(),
        "peak_to_average": minutes.max() / plain.kw.mean(),
    }
    assert {name: run["it"][name] for name in expected} == pytest.approx(expected, rel=1e-6)
    duration = curve(run, "load_duration")
    assert_allclose(duration["it_kw"], np.quantile(minutes, 1 - duration["share_of_time"]), rtol=1e-6)


def test_utilization_and_duty_factors_follow_their_definitions(trial):
    run, plain = trial.run("1min", "1min"), trial.plain
    busy, gpus = (
        sum(plain.busy_gpus.values()),
        sum(plain.in_service[pool.name] * pool.gpus for pool in trial.case.pools),
    )
    shares = means(busy, MINUTE) / means(gpus, MINUTE)
    expected = {
        "utilization.mean": busy.sum() / gpus.sum(),
        "utilization.std": np.repeat(shares, MINUTE)[: trial.case.length].std(),
        "utilization.median": np.median(shares),
        "utilization.p90": np.quantile(shares, 0.9),
        "utilization.max": shares.max(),
        "busy.node_hours": plain.busy_nodes.sum() / HOUR,
    }
    expected |= {f"duty_factor.{part}": value for part, value in plain.duty_factors().items()}
    for pool in trial.case.pools:
        node_ticks, w_ticks = plain.in_service[pool.name].sum(), plain.pool_w[pool.name].sum()
        expected[f"utilization.by_pool.{pool.name}.mean"] = plain.busy_gpus[pool.name].sum() / pool.gpus / node_ticks
        expected[f"it.by_pool.{pool.name}.energy_mwh"] = w_ticks / HOUR / 1e6
        expected[f"it.by_pool.{pool.name}.nameplate_mwh"] = node_ticks * pool.rated_w / HOUR / 1e6
        expected[f"it.by_pool.{pool.name}.capacity_factor"] = w_ticks / (node_ticks * pool.rated_w)
    for breakdown, members in ("by_pool", trial.case.pools), ("by_workload", trial.case.traces):
        for member in members:
            for part, value in (plain.duty_factors(member.name) or {}).items():
                expected[f"duty_factor.{breakdown}.{member.name}.{part}"] = value
    assert {name: run[name] for name in expected} == pytest.approx(expected, rel=1e-6)


def test_nodes_are_never_overbooked(trial):
    for pool in trial.case.pools:
        assert np.all(trial.plain.busy_gpus[pool.name] <= trial.plain.in_service[pool.name] * pool.gpus)
    assert trial.run("1min", "1min")["fleet.overbooked_hours"] == 0


def test_waiting_jobs_is_the_mean_length_of_the_queue(trial):
    queue = np.zeros(trial.case.length)
    for row in trial.rows.values():
        queue[row["submit"] : row["start"]] += row["state"] != "rejected"
    for resolution, step, ticks in ("1min", "1min", MINUTE), ("1min", "7min", 7 * MINUTE), ("0.1s", "2.5s", 25):
        assert_allclose(trial.run(resolution, step).series("waiting_jobs"), means(queue, ticks), rtol=1e-9)


@pytest.mark.parametrize("peak", [0, BLOCK - 5 * MINUTE, BLOCK, 12 * BLOCK - 1, 12 * BLOCK])
def test_a_lone_swing_is_found_across_the_seams_of_blocks_and_windows(tmp_path, peak):
    """A dip of 0.4 kW comes 0.9 s before a spike of 3.6 kW, or as soon after it at the period's start."""
    spike, dip = Trace("spike", np.array([4000, 4000])), Trace("dip", np.array([0, 0]))
    jobs = [Job(peak, 1, 1, spike), Job(abs(peak - 9), 1, 1, dip)]
    trial = Trial(Case(max(peak + MINUTE + 1, 2 * HOUR), [Pool("only", 2)], jobs), tmp_path)
    run = trial.run("0.1s", "1min")
    assert tick_of(run["peak_times.100ms"]) == peak
    assert [run["swings_kw"][span] for span in ("1s", "10s", "1min")] == pytest.approx([4, 4, 4], **trial.close)
    assert run["ramps_kw.100ms"] == pytest.approx({"rise": 3.6 if peak else 0.4, "fall": 3.6}, **trial.close)
    for name in "1s", "10s":
        changes = np.diff(means(trial.plain.kw, WINDOWS[name]))
        assert run["ramps_kw"][name] == pytest.approx({"rise": changes.max(), "fall": -changes.min()}, **trial.close)
    assert_excerpt_surrounds_the_peak(trial)


def test_of_equal_peaks_the_first_is_reported(simulate, tmp_path):
    level = Trace("level", np.array([3000, 3000]))
    jobs = [Job(start, HOUR, 1, level) for start in (3 * HOUR, 7 * HOUR, 30 * HOUR)]
    run = simulate(Case(32 * HOUR, [Pool("only", 1)], jobs).write(tmp_path), *settings(resolution="0.1s"))
    assert {name: tick_of(time) for name, time in run["peak_times"].items()} == dict.fromkeys(WINDOWS, 3 * HOUR)


@pytest.mark.parametrize("nodes", [64, 128, 256])
def test_the_ticks_of_many_large_jobs_do_not_overflow(tmp_path, nodes):
    """All are at the highest and then at the lowest sample together, and those samples fill 16 bits."""
    square = Trace("square", np.array([4094] * 7 + [0] * 7))
    jobs = [Job(3, 2 * MINUTE, nodes, square) for _ in range(300)]
    trial = Trial(Case(3 * MINUTE, [Pool("only", 300 * nodes, idle_w=2047, rated_w=4094)], jobs), tmp_path)
    trial.assert_close(trial.run("0.1s", "0.1s").series("it_kw"), trial.plain.kw)


@pytest.mark.parametrize("trial", ["changing pools", "crowded", "61.3 s"], indirect=True)
@pytest.mark.parametrize(("resolution", "step"), [("1min", "1min"), ("0.1s", "2.5s")])
def test_the_bits_are_the_same_on_1_2_and_7_threads(trial, resolution, step):
    alone, *others = (trial.run(resolution, step, threads) for threads in (1, 2, 7))
    for other in others:
        assert (other.folder / "result.h5").read_bytes() == (alone.folder / "result.h5").read_bytes()
