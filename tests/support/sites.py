"""Small scenarios as dicts, for tests of hardware, pretraining and power limits."""

import yaml

GPUS = {"nodes": 1, "gpus": 4, "gpu_tdp_w": 700, "rated_w": 2800, "idle_w": 280, "gpu_idle_w": 70, "boundary": "gpu"}
FULL = {"pretraining": {"compute": 1, "exchange": 1, "startup": "0s"}}


def write_site(folder, pool=None, trace=FULL, job=None, end="2018-01-02", **keys):
    """A day of the pool `a`, in which one job plays the trace `t`. `keys` replace top-level ones."""
    scenario = {
        "period": {"start": "2018-01-01", "end": end},
        "fleet": {"a": pool or GPUS},
        "traces": {"t": trace} if trace else {},
        "jobs": {"list": [{"trace": "t", "nodes": 1} | (job or {})]},
    }
    (folder / "site.yaml").write_text(yaml.safe_dump(scenario | keys, sort_keys=False))
    return folder / "site.yaml"


def write_hourly(path, values, heading="value"):
    """One value for each hour from the start of 2018."""
    rows = (f"2018-01-{1 + hour // 24:02}T{hour % 24:02}:00Z,{value}\n" for hour, value in enumerate(values))
    path.write_text(f"time,{heading}\n" + "".join(rows))
    return path.name


def rows_of(table):
    """A table of a summary, as a list of dicts."""
    return (
        table
        if isinstance(table, list)
        else [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    )
