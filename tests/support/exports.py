"""Small exports as nvidia-smi dmon, Weights & Biases, MLPerf and Prometheus write them."""

import json
from datetime import datetime, timedelta

MIDNIGHT = datetime(2025, 3, 4)


def dmon(options="", separator=" "):
    """Twelve seconds around midnight, of GPUs at 600 and 300 W."""
    parts = [
        part for part in (("D", "Date", "YYYYMMDD", "%Y%m%d"), ("T", "Time", "HH:MM:SS", "%T")) if part[0] in options
    ]
    lines = []
    for second in range(12):
        if second % 5 == 0:
            lines += [
                "#" + " " * (not parts) + separator.join([*(part[1] for part in parts), "gpu", "sm", "pwr", "mtemp"])
            ]
            lines += ["#" + " " * (not parts) + separator.join([*(part[2] for part in parts), "Idx", "%", "W", "C"])]
        stamp = [(MIDNIGHT + timedelta(seconds=second - 6)).strftime(part[3]) for part in parts]
        lines += [" " + separator.join([*stamp, f"{gpu:4}", " 90", f"{600 - 300 * gpu:5}", "-"]) for gpu in (0, 1)]
    return "\n".join(lines) + "\n"


def events(label=""):
    """A minute of two GPUs at 300 and 400 W, which are logged in other rows than the CPU."""
    for second in range(0, 60, 15):
        gpus = {f"system.gpu.{gpu}.powerWatts{label}": 300 + 100 * gpu for gpu in (0, 1)}
        others = {"system.gpu.process.0.powerWatts": 300, "system.gpu.0.enforcedPowerLimitWatts": 700}
        yield gpus | others | {"system.gpu.0.powerPercent": 40, "_runtime": second, "_timestamp": 1741000000.5 + second}
        yield {"system.cpu": float("nan"), "_runtime": second + 1, "_timestamp": 1741000001.5 + second}


def as_csv(rows):
    names = sorted({name for row in rows for name in row})
    return "".join(
        f"{n or ''}," + ",".join(str(row.get(name, "")) for name in names) + "\n"
        for n, row in enumerate([{name: name for name in names}, *rows])
    )


def mllog(*events):
    lines = (
        {"time_ms": 1740960000000 + 1000 * t, "key": key, "value": value, "metadata": ""} for t, key, value in events
    )
    return "".join(f":::MLLOG {json.dumps(line)}\r\n" for line in lines)


def analyser(*watts):
    rows = (f"Time,01-02-2024 10:00:0{t}.000,Watts,{w},Volts,230,Ch1,Watts,7\n" for t, w in enumerate(watts))
    return "".join(rows)


def series(times, watts, name="DCGM_FI_DEV_POWER_USAGE", **labels):
    return {"metric": {"__name__": name} | labels, "values": [[1700000000 + t, str(watts)] for t in times]}


def answer(*result, kind="matrix"):
    return json.dumps({"status": "success", "data": {"resultType": kind, "result": result}})
