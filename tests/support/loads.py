"""Scenarios that play a given load, for the stages after it."""

import json

import numpy as np
import pandas as pd

START = pd.Timestamp("2027-01-01", tz="UTC")


def write_series(path, values, step, column="load_kw", start=START):
    times = pd.date_range(start, periods=len(values), freq=step)
    pd.DataFrame({"time": times.strftime("%Y-%m-%dT%H:%M:%SZ"), column: values}).to_csv(path, index=False)
    return path.name


def write_scenario(folder, keys):
    (folder / "site.yaml").write_text(json.dumps(keys))
    return "site.yaml"


def metered(folder, kw, every="1min", **keys):
    """A site whose IT load is `kw`, from the start of 2027."""
    end = START + len(kw) * pd.Timedelta(every)
    period = {"start": "2027-01-01", "end": end.strftime("%Y-%m-%dT%H:%M")}
    load = {"file": write_series(folder / "it.csv", kw, every)}
    return write_scenario(folder, {"period": period, "it_load": load} | keys)


def ticking(folder, kw, seconds=None, **keys):
    """A site at 0.1 s whose 1,000 nodes play the ticks `kw`, over and over for `seconds`. It stores every tick."""
    pd.DataFrame({"time_s": np.arange(len(kw)) / 10, "power_w": kw}).to_csv(folder / "ticks.csv", index=False)
    end = START + pd.Timedelta(seconds=seconds or len(kw) / 10)
    site = {
        "period": {"start": "2027-01-01", "end": end.strftime("%Y-%m-%dT%H:%M:%S")},
        "resolution": "0.1s",
        "step": "0.1s",
        "fleet": {
            "a": {"nodes": 1000, "gpus": 4, "gpu_tdp_w": 700, "rated_w": max(kw), "idle_w": 0, "boundary": "wall"}
        },
        "traces": {"own": {"file": "ticks.csv", "nodes": 1, "gpus": 4, "boundary": "wall"}},
        "jobs": {"list": [{"trace": "own", "nodes": 1000}]},
    }
    return write_scenario(folder, site | keys)


def restless(seed, count):
    """Ticks that hold a level for up to a minute, with noise, and now and then rest for ten."""
    random = np.random.default_rng(seed)
    lengths = np.where(random.random(count) < 0.03, 6000, random.integers(1, 600, count))
    levels = random.uniform(2000, 9000, count)
    return np.repeat(levels[: count // 50], lengths[: count // 50])[:count] + random.uniform(0, 300, count)


def swings(values, window):
    """The maximum less the minimum of each whole window."""
    rolling = pd.Series(values).rolling(window)
    return (rolling.max() - rolling.min()).to_numpy()[window - 1 :]
