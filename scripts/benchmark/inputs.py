"""Large input files, made up for the cases that time a reader."""

import zipfile
from datetime import datetime, timedelta
from pathlib import Path

LOG_ROWS = 10_000_000
MEASURED_ROWS = 1_000_000
POWER_ROWS = 1_500_000
SHEET_ROWS = 500_000


def job_log(folder: Path) -> Path:
    """A year of one-node jobs, one every 3 s, that keep a few hundred nodes busy."""
    path = folder / "jobs.swf"
    with path.open("w") as file:
        file.write("; UnixStartTime: 1514764800\n")
        file.writelines(
            f"{row + 1} {3 * row} 0 {600 + row * 7919 % 1800} 1 -1 -1 1 3600 -1 1 1 1 -1 -1 -1 -1 -1\n"
            for row in range(LOG_ROWS)
        )
    return path


def measured_log(folder: Path) -> Path:
    """A year of one-node jobs, each with a mean power of its own."""
    path = folder / "measured.csv"
    with path.open("w") as file:
        file.write("submit,runtime,nodes,mean\n")
        file.writelines(
            f"{30 * row},{600 + row * 7919 % 18000},1,{900 + row * 104729 % 1_500_000 / 1000}\n"
            for row in range(MEASURED_ROWS)
        )
    return path


def many_traces(folder: Path) -> Path:
    """A scenario of 1,000 one-node traces, each of six hours of readings a second apart."""
    count, seconds = 1000, 6 * 3600
    readings = [f"{1500 + row * 104729 % 150_001 / 100:.2f}\n" for row in range(seconds + count)]
    for number in range(count):
        (folder / f"t{number}.csv").write_text("power_W\n" + "".join(readings[number : number + seconds]))
    path = folder / "many-traces.yaml"
    path.write_text(
        "period: {start: 2018-01-01, end: 2019-01-01}\n"
        "fleet: {h100: {nodes: 2840, gpus: 4, gpu_tdp_w: 700, rated_w: 3520, idle_w: 420, boundary: gpu+cpu}}\n"
        "traces:\n"
        + "".join(f"  t{number}: {{file: t{number}.csv, nodes: 1, interval: 1s}}\n" for number in range(count))
        + "jobs:\n  utilization: 0.8\n  mix:\n"
        + "".join(f"    t{number}: 1\n" for number in range(count))
    )
    return path


def power_log(folder: Path) -> Path:
    """Four GPUs every 0.1 s, as WattAMeter logs them."""
    path, start = folder / "nvml_wattameter.log", datetime(2025, 1, 1)
    with path.open("w") as file:
        names = " ".join(f"gpu-{gpu}[{unit}]" for unit in ("mW", "C") for gpu in range(4))
        file.write(f"# timestamp reading-time[ns] {names}\n")
        for row in range(POWER_ROWS):
            time = (start + timedelta(milliseconds=100 * row)).isoformat("_", "microseconds")
            file.write(f"  {time} 45560 {f'{500_000 + row * 7919 % 190_000} ' * 4}61 62 60 63\n")
    return path


def workbook_and_table(folder: Path) -> tuple[Path, Path]:
    """A reading every second, as an .xlsx file and as CSV."""
    workbook, table = folder / "power.xlsx", folder / "power.csv"
    rows = [(row, 500 + row * 7919 % 19000 / 100) for row in range(SHEET_ROWS)]
    table.write_text("time_s,power_W\n" + "".join(f"{time},{power}\n" for time, power in rows))
    cells = '<row><c t="str"><v>time_s</v></c><c t="str"><v>power_W</v></c></row>' + "".join(
        f'<row r="{time + 2}"><c r="A{time + 2}"><v>{time}</v></c><c r="B{time + 2}"><v>{power}</v></c></row>'
        for time, power in rows
    )
    with zipfile.ZipFile(workbook, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", '<workbook><sheet name="Power" r:id="a"/></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", '<Relationship Id="a" Type="/worksheet" Target="power.xml"/>')
        archive.writestr("xl/power.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>")
    return workbook, table
