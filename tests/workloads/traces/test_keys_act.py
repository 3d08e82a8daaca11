"""Every key of a trace changes what each format gives, or is refused for it."""

import json
import re

import pytest

from support.exports import analyser, answer, as_csv, dmon, events, mllog, series
from support.program import PROGRAM, ROOT, execute
from support.recordings import nvml_log
from support.sheets import workbook

# In the zone below, an hour passes between these two.
SMI = "timestamp, index, power.draw [W]\n2025/11/02 01:59:59, 0, 300\n2025/11/02 02:00:00, 0, 300\n"
FORMATS = {
    "table": ("t,power_W\n0,300\n1,300\n", {}),
    "sheet": (workbook([["t", "power_W"], [0, 300], [1, 300]]), {}),
    "nvidia-smi": (SMI, {}),
    "dcgmi": ("#Entity POWER\nID W\nGPU 0 300.0\nGPU 0 300.0\n", {"interval": "1s"}),
    "dmon": (dmon("T"), {}),
    "wattameter": (nvml_log([300] * 10), {}),
    "prometheus": (answer(series(range(4), 300, gpu="0")), {}),
    "wandb": (as_csv(list(events())), {}),
    "wandb events": ("\n".join(map(json.dumps, events())), {}),
    "mllog": (mllog(*((t, "power_reading", 300) for t in range(3))), {}),
    "analyser": (analyser(300, 300, 300), {}),
    "pretraining": (None, {"pretraining": "{step: 6s, startup: 0s}"}),
}
VALUES = {
    "sheet": "Other",
    "where": "other=1",
    "nodes": "2",
    "gpus": "3",
    "time": "other",
    "time_unit": "min",
    "timezone": "America/Denver",
    "date_order": "day-first",
    "interval": "7s",
    "power": "other",
    "gpu_power": "other",
    "device": "other",
    "unit": "kW",
    "max_gap": "1ms",
    "boundary": "gpu+cpu",
    "origin": "hypothetical",
    "gpu_tdp_w": "350",
    "loop": "0,0.5",
}
# These say how to read dates, so they are taken wherever there are some, even such as leave no doubt.
TAKEN_WITH_DATES = {"timezone": {"wattameter", "analyser"}, "date_order": {"nvidia-smi", "wattameter", "analyser"}}


def test_every_key_of_a_trace_is_tried():
    keys = set(re.findall(r"^\| `traces\.NAME\.(\w+)`", (ROOT / "docs" / "keys.md").read_text(), re.MULTILINE))
    assert keys - {"file", "pretraining"} == set(VALUES)


@pytest.mark.parametrize("form", FORMATS)
def test_a_key_acts_or_is_refused(tmp_path, write, form):
    text, needed = FORMATS[form]

    def outcome(keys):
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in (needed | keys).items()]
        command = [PROGRAM, "trace", "info", *([write("f", text)] if text else []), *flags, "--json"]
        return execute("sh", "-c", '"$@" 2>/dev/null; echo $?', "-", *command, cwd=tmp_path).stdout

    plain = outcome({})
    assert plain.endswith("}\n0\n")
    for key, value in VALUES.items():
        other = "wall" if key == "boundary" and f'"boundary": "{value}"' in plain else value
        changed = outcome({key: other})
        is_taken = form in TAKEN_WITH_DATES.get(key, ())
        assert changed == "2\n" or (changed.endswith("}\n0\n") and (changed != plain or is_taken)), key
