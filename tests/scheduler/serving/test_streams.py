"""Instances, limits and figures of serving, against arithmetic on the site of conftest.py."""

import numpy as np
import pytest

DAY_S = 86400
SECOND_STREAM = "serving.streams.other={limit_per_s: 10, curve: [{rate_per_s: 10, mean_w: 1000}]}"


def test_instances_share_the_rate_evenly_and_the_other_nodes_idle(serve):
    run = serve()  # 3 instances at 15 requests/s draw 2,500 W each, and 7 nodes idle
    assert run["it.mean_kw"] == run["it.peak_kw"] == run["serving.peak_kw"] == pytest.approx(7.5 + 3.5)
    assert run["serving.instances"] == {"mean": 3, "max": 3}
    assert run["serving.requests"] == {"incoming": 45 * DAY_S, "served": 45 * DAY_S, "unserved": 0}
    assert run["serving.energy_mwh"] == pytest.approx(run["it.energy_mwh"])
    assert (run["serving.latency_s"], run["serving.p90_latency_s"]) == pytest.approx((4, 8))
    assert run["serving.wh_per_request"] == pytest.approx(11000 / 45 / 3600)
    assert run["serving.busy_wh_per_request"] == pytest.approx(7500 / 45 / 3600)
    assert run["serving.j_per_token"] == pytest.approx(11000 / 4500)
    assert run["serving.busy_j_per_token"] == pytest.approx(7500 / 4500)
    assert run["duty_factor.by_stream.chat"] == {"node": pytest.approx(2500 / 4000)}
    assert run["it.ceiling_kw"] == pytest.approx(32, abs=0.002)


def test_a_site_that_only_serves_does_not_talk_of_jobs(serve):
    run = serve()
    assert "jobs" not in run.summary
    assert run["warnings"] == []
    with pytest.raises(KeyError):
        run.series("waiting_jobs")


@pytest.mark.parametrize(("rate", "instances"), [(0, 0), (0.001, 1), (60, 3), (60.001, 4), (200, 10)])
def test_a_rate_takes_the_fewest_instances_that_can_serve_it(serve, rate, instances):
    run = serve(f"serving.rate_per_s={rate}")
    assert run["serving.instances.max"] == instances
    assert run["serving.saturated_hours"] == 0


def test_what_exceeds_the_pool_is_unserved(serve):
    run = serve("serving.rate_per_s=150", "serving.week=[" + "1," * 18 + "3," * 5 + "3]")  # 100/s, then 300/s for 6 h
    assert run["serving.saturated_hours"] == 6
    assert run["serving.requests.unserved"] == 100 * 6 * 3600
    assert run["serving.requests.served"] == 150 * DAY_S - 100 * 6 * 3600
    assert run["serving.peak_incoming_per_s"] == pytest.approx(300)
    assert run.series("unserved_per_s") == pytest.approx([0] * 18 * 60 + [100] * 6 * 60)
    assert run.series("it_kw") == pytest.approx([15 + 2.5] * 18 * 60 + [30] * 6 * 60)


def test_warm_instances_and_headroom_spread_the_rate_over_more_nodes(serve):
    assert serve(headroom=0.5)["it.mean_kw"] == pytest.approx(4 * 2.125 + 6 * 0.5)  # 67.5 / 20 needs 4, at 11.25 each
    warm = serve(min_instances=9)  # at 5 each, the curve's first power holds and tokens are in proportion
    assert warm["it.mean_kw"] == pytest.approx(9 * 2 + 0.5)
    assert warm["serving.tokens"] == pytest.approx(4500 * DAY_S)


@pytest.mark.parametrize(("target", "of", "limit"), [("3s", "mean", 12.5), ("10s", "p90", 17.5), ("1h", "mean", 20)])
def test_a_latency_target_sets_the_limit_from_the_curve(serve, target, of, limit):
    assert serve(latency_target=target, latency_of=of)["serving.by_stream.chat.limit_per_s"] == pytest.approx(limit)


def test_utilization_fills_the_instances_that_meet_it(serve):
    assert serve("serving.utilization=0.5")["serving.incoming_per_s"] == pytest.approx(100)
    assert serve("serving.utilization=1")["serving.incoming_per_s"] == pytest.approx(200)
    assert serve("serving.utilization=0")["serving.incoming_per_s"] == 0
    assert "nearest below it is 0.5" in serve("serving.utilization=0.55").stderr


def test_utilization_allows_for_saturation(serve):
    run = serve("serving.utilization=0.7", "serving.week=[" + "1," * 12 + "9," * 11 + "9]")
    assert run["serving.incoming_per_s"] == pytest.approx(
        (80 + 720) / 2
    )  # 4 nodes for half the day, and all 10 for the rest


def test_streams_split_the_demand_by_share_and_the_pool_by_nodes(serve):
    run = serve(SECOND_STREAM, "serving.streams.other.share=2", "serving.streams.other.nodes=2", share=1)
    assert run["serving.by_stream.other.unserved_per_s"] == pytest.approx(30 - 20)
    assert run["serving.by_stream.chat.utilization"] == pytest.approx(1 / 8)
    assert run["it.mean_kw"] == pytest.approx(2 * 1 + 2.5 + 7 * 0.5)
    assert "no latency_s" in run["absent"]["serving.latency_s"]


@pytest.mark.parametrize(("nodes", "parts"), [(285, [67, 218]), (570, [134, 436]), (100, [24, 76])])
def test_the_built_in_streams_follow_the_size_of_their_pool(simulate, nodes, parts):
    settings = [f"fleet.h100.nodes={nodes}", "serving.rate_per_s=1e6", "period.end=2018-01-02"]
    run = simulate("inference", *(word for setting in settings for word in ("--set", setting)))
    assert [run[f"serving.by_stream.{name}.instances.max"] for name in ("code", "conversation")] == parts


def test_maintenance_shrinks_the_streams_in_proportion_for_whole_minutes(serve):
    window = "fleet.pool.maintenance=[{start: '2018-01-01T06:00:30', end: '2018-01-01T06:59:30', nodes: 5}]"
    run = serve(window, SECOND_STREAM, "serving.streams.other.nodes=4", "serving.rate_per_s=1000", nodes=6)
    assert run["serving.by_stream.chat.requests.served"] == 20 * (6 * 23 + 3) * 3600
    assert run["serving.by_stream.other.requests.served"] == 10 * (4 * 23 + 2) * 3600
    assert run["utilization.max"] == pytest.approx(1)


def test_a_node_of_eight_gpus_holds_two_instances_of_a_built_in_curve(serve):
    pool = "fleet.pool={nodes: 2, gpus: 8, gpu_tdp_w: 700, rated_w: 7000, idle_w: 800}"
    run = serve(pool, "serving.rate_per_s=60", curve="llama3_70b_code")
    assert run["it.mean_kw"] == pytest.approx(3 * 2.575 + 0.5 * 0.8)  # published for 20 requests/s
    assert run["utilization.mean"] == pytest.approx(0.75)


def test_a_curve_may_be_a_table_with_gaps_in_any_order(serve, tmp_path):
    (tmp_path / "curve.csv").write_text("Rate_per_s;Mean W;latency_s\n20;3000;\n30;;10\n10;2000;2\n")
    run = serve(curve="curve.csv")
    assert (run["it.mean_kw"], run["serving.latency_s"]) == pytest.approx((11, 4))


def test_traces_by_rate_give_the_power_beside_the_latency_of_a_file(serve, tmp_path):
    for name, base_w in (("slow", 1000), ("busy", 2000)):  # each minute draws 300 W more than the last
        rows = "".join(f"{t},{base_w + t // 60 * 300 + t % 2 * 200},{base_w / 2}\n" for t in range(180))
        (tmp_path / f"{name}.csv").write_text("time_s,total_W,gpu_W\n" + rows)
    traces = [
        f"traces.{name}={{file: {name}.csv, nodes: 1, power: total_W, gpu_power: gpu_W}}" for name in ("slow", "busy")
    ]
    points = [{"rate_per_s": 10, "trace": "slow"}, {"rate_per_s": 20, "trace": "busy"}]
    run = serve(*traces, "resolution=0.1s", curve={"file": "llama3_70b_code", "points": points})
    assert run.series("it_kw") == pytest.approx(3 * 1.9 + 3.5)
    assert run["swings_kw.10s"] > 0.15
    assert run["duty_factor.by_stream.chat.gpu"] == pytest.approx(750 / 2800)
    assert run["serving.latency_s"] == pytest.approx((3.1602 + 3.3494) / 2)
    assert run["traces.origin"] == "measured"
    assert run["warnings"] == []


def test_both_resolutions_give_the_same_minutes(simulate):
    period = "period={start: '2018-01-02T03:04:05', end: '2018-01-03T20:00:42', warmup: 1h, timezone: Asia/Kathmandu}"
    common = ["inference", "--set", period, "--set", "serving.burstiness=true"]
    coarse, fine = simulate(*common), simulate(*common, "--set", "resolution=0.1s")
    assert fine.series("it_kw") == pytest.approx(coarse.series("it_kw"), rel=1e-12)
    assert fine["peak_times.1min"] == coarse["peak_times.1min"]
    assert fine["serving"] == coarse["serving"]
    assert fine["peaks_kw.100ms"] > fine["it.peak_kw"]


@pytest.mark.parametrize("count", [100, 10000])
def test_instances_are_out_of_phase_so_their_ripple_grows_as_a_square_root(serve, count):
    def ticks_kw(instances):
        settings = [f"fleet.pool.nodes={instances}", f"serving.rate_per_s={20 * instances}"]
        return serve("period.end=2018-01-01T04:00", "resolution=0.1s", "step=0.1s", *settings).series("it_kw")

    one, many = ticks_kw(1), ticks_kw(count)
    assert (one.mean(), one.max()) == pytest.approx((3, 3.2), rel=1e-4)
    assert many.mean() == pytest.approx(3 * count, rel=1e-4)
    assert many.std() == pytest.approx(one.std() * count**0.5, rel=0.15)


@pytest.mark.parametrize("step", ["7min", "20s"])
def test_a_series_at_any_step_holds_every_request(serve, step):
    run = serve("serving.burstiness=true", "resolution=0.1s", f"step={step}")
    seconds = np.diff(np.append(run.series("time") - run.series("time")[0], DAY_S * 1000)) / 1000
    assert run.series("incoming_per_s") @ seconds == pytest.approx(45 * DAY_S)


def test_bursts_follow_the_seed_alone(serve, simulate, arguments):
    settings = ["serving.burstiness=true", "resolution=0.1s", "period.end=2018-01-05"]
    one, two = (simulate(*arguments(*settings), "--threads", threads) for threads in (1, 2))
    assert np.array_equal(one.series("it_max_kw"), two.series("it_max_kw"))
    assert not np.array_equal(serve(*settings, "seed=2").series("instances"), one.series("instances"))


def spread_within_hours(ten_minutes):
    hours = ten_minutes.reshape(-1, 6)
    hours = hours[hours.min(axis=1) > 0]
    return np.median(hours.std(axis=1, ddof=1) / hours.mean(axis=1))


def test_default_bursts_are_as_large_as_those_of_servegen(serve, reference):
    measured = np.loadtxt(reference("requests/servegen-rate-10min.csv"), delimiter=",", skiprows=1, usecols=(1, 2, 3))
    run = serve("serving.burstiness=true", "period.end=2018-03-01", "step=10min")
    assert spread_within_hours(run.series("incoming_per_s")) == pytest.approx(spread_within_hours(measured.T), rel=0.1)


def test_jobs_and_serving_share_one_peak_but_no_pool(simulate):
    both = simulate("mixed", "--set", "period.end=2018-01-04")
    alone = simulate("mixed", "--set", "period.end=2018-01-04", "--set", "serving=null", "--set", "fleet.serving=null")
    assert both["jobs"] == alone["jobs"]
    assert both.series("it_kw") == pytest.approx(alone.series("it_kw") + both.series("serving_kw"))
    assert both["serving.others_peak_kw"] == pytest.approx(alone["it.peak_kw"])
    assert both["it.coincidence_factor"] == pytest.approx(
        both["it.peak_kw"] / (alone["it.peak_kw"] + both["serving.peak_kw"])
    )
    assert both["it.coincidence_factor"] < 1
    assert both["busy.by_workload.llama3_70b_offline.node_hours"] > 0


SECOND_POOL = "fleet.train={nodes: 16, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 420}"


@pytest.mark.parametrize(
    ("settings", "keys", "cause"),
    [
        (["jobs.per_day=1"], {}, "none is left for jobs"),
        ([SECOND_POOL], {}, "does not say which pool"),
        ([SECOND_POOL, "jobs={per_day: 1, pool: pool}"], {"pool": "pool"}, "pool pool serves requests"),
        ([SECOND_POOL, "jobs.list=[{trace: stable_diffusion, nodes: 1, pool: pool}]"], {"pool": "pool"}, "no jobs"),
        (["serving.rate_per_s=null"], {}, "set utilization or rate_per_s"),
        (["serving.rate_per_s=1e12"], {}, "the limit is 1e+15"),
        (["serving.streams={}"], {}, "0 streams"),
        (["serving.utilization=0.2"], {"min_instances": 3}, "use 0.3 of their nodes at the least"),
        (["serving.week=[0, 1, 1, 1, 1, 1, 1]"], {}, "zero throughout"),
        ([SECOND_STREAM], {"share": 1}, "stream other has no share"),
        ([SECOND_STREAM], {"node_share": 1}, "stream other has no node_share"),
        ([SECOND_STREAM], {"nodes": 10}, "hold 0 instances"),
        ([], {"nodes": 11}, "its streams take 11"),
        ([], {"min_instances": 11}, "room for 10"),
        ([], {"limit_per_s": None}, "set limit_per_s or latency_target"),
        ([], {"latency_target": "1s"}, "takes 2 s even at its lowest rate"),
        ([], {"curve": [{"rate_per_s": 1, "latency_s": 1}]}, "has no power"),
        ([], {"curve": [{"rate_per_s": 1, "mean_w": 9, "peak_w": 8}]}, "peak_w is 8"),
        ([], {"curve": [{"rate_per_s": 1, "mean_w": 9}] * 2}, "given twice"),
        ([], {"curve": [{"rate_per_s": 1, "trace": "nothing"}]}, '"nothing" is neither'),
        ([], {"curve": "llama3_70b_conv"}, "llama3_70b_conversation"),
    ],
)
def test_a_faulty_stream_is_refused_with_its_cause(refusal, settings, keys, cause):
    assert cause in refusal(*settings, **keys)


def test_under_a_utilization_the_demand_follows_the_nodes(serve):
    """Half of 10 nodes until noon, and half of 100 after it, serve 20 requests a second each."""
    run = serve("serving.utilization=0.5", "fleet.pool.deployments=[{date: 2018-01-01T12:00, nodes: 90}]")
    assert run["serving.unserved_share"] == 0
    assert run["serving.incoming_per_s"] == pytest.approx(20 * (5 + 50) / 2)
    assert list(run.series("busy_nodes")[[0, -1]]) == [5, 50]
