"""Demand from logs of requests and tables of rates."""

import gzip

import numpy as np
import pytest

TEN_MINUTES = ["period.end=2018-01-01T00:10", "serving.rate_per_s=null"]
AZURE = (
    "TIMESTAMP,ContextTokens,GeneratedTokens\r\n"
    "2018-01-01 00:01:00.0000000,10,1\r\n2018-01-01 00:03:30.5000000,20,2\r\n2018-01-01 00:01:59.9999990,30,3\r\n"
)
SAME_THREE_REQUESTS = {
    "azure.csv": AZURE,
    "mooncake.jsonl": "".join(f'{{"timestamp": {ms}, "hash_ids": [0]}}\n' for ms in (60000, 119999, 210500)),
    "quoted.jsonl": '{"timestamp": "60000"}\n{"timestamp": "60000.5"}\n{"timestamp": "200000"}',
    "dated.jsonl": "".join(f'{{"timestamp": "2018-01-01T01:0{m}:07+01:00"}}\n\n' for m in (1, 1, 3)),
    "seconds.csv": "model\tTimestamp\na\t60\nb\t61.5\na\t200\n",
    "unix.csv": "time_ms\n1514764860000\n1514764919000\n1514764990000\n",
}


@pytest.fixture
def replay(serve, tmp_path):
    """The requests of each of ten minutes, and the warnings."""

    def run(text, name="log.csv", **keys):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        done = serve(*TEN_MINUTES, log={"file": name, **keys})
        return done.series("incoming_per_s") * 60, done.stderr

    return run


@pytest.mark.parametrize("name", SAME_THREE_REQUESTS)
def test_requests_count_in_the_minute_that_they_arrive(replay, name):
    assert replay(SAME_THREE_REQUESTS[name], name)[0] == pytest.approx([0, 2, 0, 1, 0, 0, 0, 0, 0, 0])


def test_json_lines_may_be_gzipped(replay):
    assert replay(gzip.compress(SAME_THREE_REQUESTS["mooncake.jsonl"].encode()), "log.jsonl.gz")[
        0
    ].sum() == pytest.approx(3)


def test_a_log_is_scaled_and_repeats_around_its_own_dates(replay):
    assert replay(AZURE, scale=10, repeat=True)[0] == pytest.approx([10, 20, 0, 10, 20, 0, 10, 20, 0, 10])
    assert replay(AZURE, repeat=True, length="5min")[0] == pytest.approx([0, 2, 0, 1, 0] * 2)
    assert replay(AZURE, repeat=True, length="2min")[0] == pytest.approx([0, 2] * 5)


def test_a_log_that_is_moved_or_cut_says_so(replay):
    requests, warnings = replay(AZURE.replace("2018", "2023"))
    assert requests == pytest.approx([2, 0, 1, 0, 0, 0, 0, 0, 0, 0])
    assert "moved to the period's start" in warnings
    requests, warnings = replay(AZURE, start="2017-12-31T23:59")
    assert requests == pytest.approx([0, 1, 0, 0, 0, 0, 0, 0, 0, 0])
    assert "2 requests of" in warnings


@pytest.mark.parametrize(
    ("heading", "a_minute"), [("load", 7200), ("rate_per_min", 120), ("Requests (req/h)", 2), ("RPM", 120)]
)
def test_a_rate_is_for_the_time_that_its_heading_names(replay, heading, a_minute):
    assert replay(f"t,{heading}\n0,120\n300,120\n", rate=heading)[0] == pytest.approx([a_minute] * 10)


def test_rates_with_a_gap_and_jitter_are_not_taken_for_requests(refusal, tmp_path):
    rows = "".join(f"{60 * minute + minute % 3},900\n" for minute in range(24) if minute != 5)
    (tmp_path / "log.csv").write_text("t,load\n" + rows)
    assert "they look like rates" in refusal(*TEN_MINUTES, log={"file": "log.csv"})


def test_a_rate_holds_until_the_next_and_the_last_for_the_median_gap(replay):
    requests, warnings = replay("t_s,rate_per_s\n0,1\n90,3\n180,\n270,2\n360,5\n450,\n")
    assert requests == pytest.approx([60, 30 + 90, 180, 180, 90 + 60, 120, 300, 150, 0, 0])
    assert "1 rows of" in warnings


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "log.csv",
            "t_s,small,large\n0,1,2\n600,1,2\n1200,3,4\n",
            'name their column with the log\'s rate (such as "small")',
        ),
        ("log.csv", "timestamp,tokens\n43101.0007,5\n43101.0021,6\n", "serial dates"),
        ("log.csv", "timestamp\n1514764860000\n", "log.csv:2: a time of 1.51476e+12 s"),
        ("log.csv", "timestamp\n2018-01-01 00:01\n60\n", "log.csv:3: this time is not a date"),
        ("log.csv", "timestamp\n1918-01-01\n2018-01-01\n", "spans over 20 years"),
        ("log.csv", "when,tokens\n1,2\n", "name the one that holds it"),
        ("log.csv", "timestamp,tokens\n", "the log is empty"),
        ("log.csv", "t,rate\n0,1\n", "two rates"),
        ("log.csv", "t,rate\n60,1\n0,1\n", "log.csv:3:"),
        ("log.csv", "t,rate\n0,1\n60,-1\n", "out of range"),
        ("log.jsonl", '{"timestamp": 1}\n{"timestamp": 2\n', "log.jsonl:2: the line is not JSON"),
        ("log.jsonl", '{"at": 1}\n', 'no number or date at "timestamp"'),
    ],
)
def test_a_faulty_log_is_refused_with_its_cause(refusal, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cause in refusal(log=name)


def test_the_azure_logs_keep_every_request(simulate, reference):
    logs = {"code": "code", "conversation": "conv"}
    settings = ["period={start: '2023-11-16T18:00', end: '2023-11-16T20:00'}", "serving.streams.code.limit_per_s=0.1"]
    settings += [
        f"serving.streams.{s}.log={reference(f'requests/AzureLLMInferenceTrace_{f}.csv')}" for s, f in logs.items()
    ]
    run = simulate("inference", *(word for setting in settings for word in ("--set", setting)))
    assert run["serving.by_stream.code.requests.incoming"] == 8819
    assert run["serving.by_stream.conversation.requests"] == {"incoming": 19366, "served": 19366, "unserved": 0}
    requests = run["serving.requests"]
    assert requests["unserved"] > 0
    assert requests["served"] + requests["unserved"] == requests["incoming"] == 8819 + 19366


def test_the_mooncake_log_has_a_request_on_each_line(serve, reference):
    path = reference("requests/mooncake-conversation.jsonl")
    assert serve(log=str(path))["serving.requests.incoming"] == len(path.read_text().splitlines())


def test_servegen_rates_come_back_at_their_own_step(serve, reference):
    path = reference("requests/servegen-rate-10min.csv")
    run = serve("period.end=2018-01-15", "step=10min", log={"file": str(path), "rate": "m-mid"})
    assert run.series("incoming_per_s") == pytest.approx(np.loadtxt(path, delimiter=",", skiprows=1, usecols=2))


@pytest.mark.parametrize(
    ("heading", "keys", "a_minute"),
    [
        ("requests", {}, 60),
        ("request_count", {}, 60),
        ("n", {"rate": "n"}, 60),
        ("served", {"rate": "served", "format": "counts"}, 60),
        ("requests/min", {}, 120),
        ("requests", {"format": "rates", "rate": "requests"}, 7200),
    ],
)
def test_a_count_is_spread_over_its_interval_and_a_rate_is_not(replay, heading, keys, a_minute):
    text = f"time_s,{heading},output_tokens\n" + "".join(f"{s},120,9000\n" for s in range(0, 600, 120))
    assert replay(text, **keys)[0] == pytest.approx([a_minute] * 10)


@pytest.mark.parametrize(("heading", "in_the_hole"), [("rpm", 30), ("requests", 0)])
def test_a_hole_among_even_rows_draws_a_warning(replay, heading, in_the_hole):
    minutes, warnings = replay(f"time_s,{heading}\n" + "".join(f"{60 * m},30\n" for m in (0, 1, 2, 3, 4, 5, 9)))
    assert minutes == pytest.approx([30] * 6 + [in_the_hole] * 3 + [30])
    assert "1 gap, the longest of 0.06667 h from 2018-01-01T00:05:00Z" in warnings


def test_the_zone_in_a_logs_heading_counts(replay):
    assert replay("Time (UTC+1),tokens\n2018-01-01 01:02,5\n")[0] == pytest.approx([0, 0, 1, 0, 0, 0, 0, 0, 0, 0])


def test_counts_for_several_models_are_refused_with_their_names(replay):
    text = "time_s,model,requests\n" + "".join(f"{s},{model},60\n" for s in range(0, 600, 60) for model in "ab")
    with pytest.raises(AssertionError, match='a series for each "model": "a", "b"'):
        replay(text)
    assert replay(text, where={"model": "b"})[0] == pytest.approx([60] * 10)


DAYS = ["Sunday", "Mon", "tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
MONTHS = ["Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb", "Mar", "Apr", "May", "Jun"]


@pytest.mark.parametrize(
    ("key", "header", "labels", "first"),
    [
        ("week", "day", DAYS, 1),
        ("week", "date", [f"2024-01-{day:02}" for day in range(7, 14)], 1),
        ("week", "day,hour", [f"{day},{hour}" for day in DAYS for hour in range(24)], 24),
        ("week", "when", [f"{day} {hour}:00" for day in DAYS for hour in range(24)], 24),
        ("week", "hour", [*range(6, 24), *range(6)], 18),
        ("season", "month", MONTHS, 6),
        ("season", "month", [*range(7, 13), *range(1, 7)], 6),
    ],
)
def test_the_labels_of_a_shape_give_its_order(serve, tmp_path, key, header, labels, first):
    weights = list(range(1, len(labels) + 1))
    (tmp_path / "shape.csv").write_text(
        f"{header},weight\n" + "".join(f"{a},{b}\n" for a, b in zip(labels, weights, strict=True))
    )
    both = [
        serve("period.end=2018-01-03", f"serving.{key}={shape}").series("incoming_per_s")
        for shape in ("shape.csv", weights[first:] + weights[:first])
    ]
    assert both[0] == pytest.approx(both[1])
    assert np.ptp(both[0]) > 0


def test_a_shape_with_a_misspelt_label_is_refused(serve, tmp_path):
    (tmp_path / "shape.csv").write_text("day,weight\n" + "".join(f"{day},1\n" for day in ["Sundy", *DAYS[1:]]))
    with pytest.raises(AssertionError, match="do not name each day once"):
        serve("serving.week=shape.csv")
