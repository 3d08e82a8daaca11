"""Answers of Prometheus count each GPU once, in its unit, however its labels change and its pages are cut."""

import json

import pytest

from support.exports import answer, series
from support.recordings import info, joules

MEAN, INSTANT = "DCGM_FI_DEV_POWER_USAGE", "DCGM_FI_DEV_POWER_USAGE_INSTANT"


def read(wattyear, write, *result, flags=()):
    return info(wattyear, write("p.json", answer(*result)), *flags)


@pytest.mark.parametrize(
    ("one", "flags", "boundary"),
    [
        ({"metric": {"hostname": "a"}, "values": [[0, "2400000"], [1, "2400000"]]}, ["--unit", "mW"], "gpu"),
        (series(range(2), 2.4, "node_power_kw"), ["--power", "node_power_kw"], "gpu+cpu"),
        (series(range(2), 2.4e6, "nvidia_gpu_power_usage_milliwatts", uuid="a"), ["--power", "*_milliwatts"], "gpu"),
    ],
)
def test_the_unit_is_the_stated_one_or_that_of_the_metric_s_name(wattyear, write, one, flags, boundary):
    found = read(wattyear, write, one, flags=flags)
    assert (found["mean_w"], found["boundary"], found["warnings"]) == (pytest.approx(2400), boundary, [])


def test_values_that_a_query_repeats_are_reported_at_their_own_pace(wattyear, write):
    values = [[t, str(600 + t // 30)] for t in range(7, 127)]
    found = read(wattyear, write, {"metric": {"gpu": "0"}, "values": values})
    assert (found["interval_s"], found["readings"], found["duration_s"]) == (30, 4, 120)
    assert "change only every 30 s" in found["warnings"][0]


def test_the_answer_s_warnings_go_with_the_trace_into_a_library(wattyear, write):
    text = json.dumps(json.loads(answer(series(range(3), 600, gpu="0"))) | {"warnings": ["results truncated"]})
    assert "results truncated" in wattyear("trace", "import", write("p.json", text), "--name", "a", "-o", "l.h5").stderr
    said = wattyear("check", "--set", "jobs={per_day: 1, mix: {a: 1}}", "--set", "trace_library=l.h5").stderr
    assert 'as imported: Prometheus warned "results truncated"' in said


@pytest.mark.parametrize("labels", [{"UUID": "GPU-a"}, {"Hostname": "a", "gpu": "0"}, {}])
def test_pages_are_one_recording_in_several_files_or_in_one(wattyear, write, labels):
    pages = [answer(series(times, watts, **labels)) for times, watts in ((range(6), 600), (range(5, 11), 300))]
    pages.append(answer(series(range(11, 15), 100, **labels)))
    files = [write(f"{number}.json", page) for number, page in enumerate(pages)]
    joined, listed = write("joined.json", "\n".join(pages)), write("listed.json", f"[{','.join(pages)}]")
    for names in (files, [files[2], files[0], files[1]], [joined], [listed]):
        found = info(wattyear, *names)
        assert (found["nodes"], found["devices"], joules(found)) == (1, 1, pytest.approx(5 * 600 + 6 * 300 + 4 * 100))


def test_files_of_the_same_time_and_labels_are_nodes_unless_they_share_a_uuid(wattyear, write):
    for labels, gpus in (({"instance": "localhost:9400", "gpu": "0"}, 2), ({"UUID": "GPU-a"}, 1)):
        files = [write(name, answer(series(range(9), 600, **labels))) for name in ("a.json", "b.json")]
        assert info(wattyear, *files)["mean_w"] == 600 * gpus


def test_a_uuid_is_one_gpu_under_any_host(wattyear, write):
    restarted = [series(range(8 * n, 8 * n + 10), 500, UUID=uuid, Hostname=f"pod-{n}") for n in (1, 0) for uuid in "ab"]
    found = read(wattyear, write, *restarted)
    assert (found["nodes"], found["gpus"], found["mean_w"], found["duration_s"]) == (1, 2, 1000, 18)
    assert not any(found["dirty"].values())


def test_without_a_uuid_a_new_host_is_refused_until_device_names_the_gpu(wattyear, write):
    name = write("p.json", answer(*(series(range(8 * n, 8 * n + 8), 500, gpu="0", Hostname=str(n)) for n in (0, 1))))
    assert "set --device" in wattyear("trace", "info", name, status=2).stderr
    assert info(wattyear, name, "--device", "gpu")["mean_w"] == 500


@pytest.mark.parametrize(
    ("mean", "instant"), [(MEAN, INSTANT), ("DCGM_FI_DEV_BOARD_POWER_WATTS", "DCGM_FI_DEV_BOARD_POWER_RAW_WATTS")]
)
def test_each_gpu_takes_its_instant_readings_if_it_has_them(wattyear, write, mean, instant):
    means = [series(range(4), 600, mean, UUID=uuid) for uuid in "abc"]
    instants = series(range(4), 650, instant, UUID="a"), series(range(4), "NaN", instant, UUID="b")
    found = read(wattyear, write, *instants, *means)
    assert (found["gpus"], found["mean_w"], found["one_second_means"]) == (3, 1850, "yes")


def test_where_picks_series_by_their_labels(wattyear, write):
    name = write("p.json", json.dumps([series(range(4), 100 * n, UUID=str(n), pod=f"job-{n}") for n in (1, 2)]))
    assert info(wattyear, name, "--where", "pod=job-2")["mean_w"] == 200
    for condition, words in (("pod=x", 'choose from "job-1", "job-2"'), ("job=x", 'no label "job", which --where')):
        assert words in wattyear("trace", "info", name, "--where", condition, status=2).stderr
