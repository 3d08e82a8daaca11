"""Input past the limits of docs/limits.md is refused, and input at them is taken, under a cap on memory and time."""

import gzip
import os

import pytest

from support.program import PROGRAM, execute
from support.stored import copy_stored

# Each is many times what any case needs, and far less than it would need without its limit.
MOST_CPU_S, MOST_MB = 60, 1000
POOL = "{nodes: 1, hardware: h100-4gpu}"
TRACE = "time_s,power_W\n0,1\n"
RANGE_QUERY = '{"status":"success","data":{"resultType":"matrix","result":[],"note":"'


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    """The address sanitizer reserves terabytes of address space, so there its own cap on memory takes over."""
    caps = [f"--cpu={MOST_CPU_S}", *([] if b"__asan_init" in PROGRAM.read_bytes() else [f"--as={MOST_MB << 20}"])]
    options = f"{os.environ.get('ASAN_OPTIONS', '')}:hard_rss_limit_mb={MOST_MB}:max_allocation_size_mb={MOST_MB}"
    site = copy_stored(tmp_path_factory.mktemp("limits"))

    def run(words, status=2):
        env = {"ASAN_OPTIONS": options, "OMP_NUM_THREADS": 1}
        return execute("prlimit", *caps, PROGRAM, *words.split(), cwd=site, status=status, env=env).stderr

    run.folder = site
    return run


def each(count, form):
    return "".join(form.replace("#", str(number)) for number in range(count))


def scenario(text):
    return "check in", f"base: colocation\n{text}\n"


FILES = {
    "line": ("trace info in", TRACE + "1" * 2**21, "1 MiB"),
    "columns": ("trace info in", "time_s,power_W" + each(16384, ",c#") + "\n0,1\n", "16384"),
    "yaml-depth": ("check in", "a: " + "[" * 10**6, "32 deep"),
    "yaml-aliases": (
        "check in",
        "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(15)),
        "500000 values",
    ),
    "yaml-tags": ("check in", each(10**5, "%TAG !a#! x\n") + "---\nseed: 1\n", "100 %TAG"),
    "json-depth": ("bill result --tariff in", "[" * 10**6, "depth"),
    "urdb-size": ("bill result --tariff in", "[" + ("{}," * 10**5 + "\n") * 50 + "1]", "2 MiB"),
    "prometheus-size": ("trace info in", RANGE_QUERY + "x" * 2**22, "2 MiB"),
    "trace-length": ("trace info in", TRACE + "1e9,1\n", "31d"),
    "devices": ("trace info in --device gpu", "time_s,gpu,power_W\n" + each(200_001, "0,#,1\n"), "200000 devices"),
    "request-span": ("check inference --set serving.streams.code.log=in", "time\n1990-01-01\n2100-01-01\n", "20 years"),
    "job-size": ("check --set jobs.log=in", "submit,nodes,runtime\n0,1e9,1\n", "100000000"),
    "load-span": (
        "bill in --tariff tariff.yaml",
        "time,kW\n" + each(9, "1990-01-01 00:00:0#,1\n") + "2080-01-01 00:00:00,1\n",
        "too many steps",
    ),
    "meters": ("meters check in", "file: readings.csv\nmeters:\n" + each(1001, "  m#: {unit: kW}\n"), "1000"),
    "pools": (*scenario("fleet:\n" + each(65, f"  p#: {POOL}\n")), "64 pools"),
    "traces": (*scenario("traces:\n" + each(10_001, "  t#: steps.csv\n")), "10000 traces"),
    "other-it": (*scenario("other_it:\n" + each(1001, "- {name: n#, kw: 1}\n")), "1000"),
    "charges": (*scenario("tariff:\n  energy:\n" + each(201, "  - {rate: #}\n")), "200"),
    "tenants": (*scenario("tenants:\n" + each(65, "  t#: {per_day: 1, mix: {llama2_70b_lora: 1}}\n")), "64 tenants"),
    "windows": (*scenario("scheduler:\n  power_windows:\n" + each(1001, "  - {kw: 1#, months: 1}\n")), "1000 windows"),
    "rules": (*scenario("grid:\n  rules:\n" + each(33, "    r#: caiso\n")), "32 rules"),
    "stores": (*scenario("storage:\n" + each(9, "  s#: {power_kw: 1, energy_kwh: 1, shave_to_kw: 1}\n")), "8 stores"),
    "phases": (*scenario("grid:\n  contract:\n" + each(101, "  - {kw: #}\n")), "100 phases"),
    "uncertain": (
        "uncertainty in",
        "base: colocation\nuncertain:\n"
        + each(33, "- {key: other_it.#.kw, low: 1, high: 2}\n")
        + "other_it:\n"
        + each(33, "- {name: n#, kw: 1}\n"),
        "32",
    ),
    "saves-of-a-job": (
        *scenario("jobs: {list: [{trace: llama2_70b_lora, nodes: 1, runtime: 300d}], checkpoint: {every: 1s}}"),
        "1e+07 times",
    ),
    "saves": (*scenario("jobs: {checkpoint: {every: 5s}}"), "1e+09 times"),
}
OPTIONS = {
    "check --set fleet.h100.failures.per_1000_node_days=1e5": "1e+07",
    "uncertainty --runs 10001": "10000",
    "check --set period.end=2119-01-01 --set step=1d": "100 years",
    "check --set period.warmup=367d": "366d",
    "check --set resolution=0.1s --set step=0.1s": "40000000",
    "check --set fleet.h100.nodes=100000001": "to 100000000",
    "check --set jobs.per_day=1e9": "1e+10",
    "check /dev/zero": "16 MiB",
    "run --threads 1025": "1024",
    "sweep --vary seed=1:1000000000000:1": "10000",
    "sweep --vary fleet.h100.nodes=1:10000:1 --seeds 11": "100000",
    "compare" + 25 * " result": "24",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_past_a_limit_is_refused_with_the_limit(capped, name):
    words, text, limit = FILES[name]
    (capped.folder / "in").write_text(text)
    assert limit in capped(words)


@pytest.mark.parametrize("words", OPTIONS)
def test_an_option_past_a_limit_is_refused_with_the_limit(capped, words):
    assert OPTIONS[words] in capped(words)


def test_a_huge_file_is_refused_unread(capped):
    with open(capped.folder / "huge.csv", "w") as file:
        file.truncate((16 << 30) + 1)  # which takes no room
    assert "16 GiB" in capped("trace info huge.csv")


def test_a_small_file_may_not_unpack_to_a_large_one(capped):
    notes = (b"# " + b"." * 2**16 + b"\n") * 1100
    (capped.folder / "packed.gz").write_bytes(gzip.compress(TRACE.encode() + each(2000, "1#,1\n").encode() + notes, 1))
    assert "200 times its size" in capped("trace info packed.gz")
