"""The names that users rely on, as the program shows them: one line for each, by kind.

Run as a module, it writes a release's lists into the folder that is its argument. See tests/stored/README.md.
"""

import csv
import json
import re
import sys
import tempfile
from pathlib import Path

import h5py

from support.program import PROGRAM, execute
from support.stored import copy_stored

# Typed in this order beside the stored files of format 1. Each writes under its own label, if it writes.
COMMAND_LINES = {
    "run": "run site.yaml --out run --series-csv --jobs-csv --workbook",
    "plant": "run campus --set period.end=2018-01-01T02:00 --set resolution=0.1s --out plant --series-csv --meters-csv",
    "serving": "run inference --set period.end=2018-01-01T02:00 --out serving --series-csv",
    "check": "check site.yaml",
    "init": "init workbook --out init",
    "compare": "compare run result --out compare",
    "export": "export result --out export",
    "sweep": "sweep site.yaml --vary fleet.own.nodes=4,5 --seeds 2 --out sweep --force",
    "size": "size site.yaml --max fleet.own.nodes --between 4:8 --limit it.peak_kw<=7.5 --out size",
    "trace-info": "trace info steps.csv --gpus 4 --gpu-tdp-w 700",
    "trace-import": "trace import steps.csv --name again --out library.h5",
    "trace-list": "trace list library.h5",
    "trace-export": "trace export library.h5 steps --out trace-export.csv",
    "bill": "bill result --tariff tariff.yaml --out bill",
    "bills": "bill result --tariff tariff.yaml --tariff flat.yaml --out bills",
    "meters-plan": "meters plan campus --set period.end=2018-01-01T02:00",
    "meters-check": "meters check meters.yaml --out meters-check",
    "plan": "workbook workbook --out plan",
    "estimate": "estimate annual --rated-kw 100 --capacity-factor 0.5 --pue 1.3 --price-per-mwh 80",
}


def printed(folder, *words):
    return execute(PROGRAM, *words, cwd=folder, env={"LC_ALL": "C.UTF-8"}).stdout


def table(folder, name, *words):
    return json.loads(printed(folder, *words, "--json"))["tables"][name]


def keys(folder):
    """Of a scenario, and so of a tariff file: each key, that it may be left out, and the words that it takes."""
    for key in table(folder, "keys", "reference", "keys"):
        yield key["name"]
        if key["default"] != "required":
            yield f"{key['name']} is optional"
        yield from (f"{key['name']} takes {word}" for word in re.findall("`(.+?)`", key["takes"]))


def figures(folder):
    """Each figure, series, table and column that `wattyear reference` lists, with its unit."""
    return (f"{row['name']} {row['unit']}".strip() for row in table(folder, "figures", "reference", "figures"))


def commands(folder, *command):
    """Each command and flag, and whether the flag takes a value."""
    text = printed(folder, *command, "--help")
    name = " ".join(["wattyear", *command])
    yield name
    for short, long in re.findall(r"(?m)^  (?:(-\w), )?(--[\w-]+=?)", text):
        yield f"{name} {long}"
        if short:
            yield f"{name} {short} is {long}"
    listing = re.split(r"\nCommands:|\nCOMMAND is one of", text)[1:]
    for word in re.findall(r"(?m)^  (?!wattyear)([a-z][a-z-]*)", "".join(listing)):
        yield from commands(folder, *command, word)


def profiles(folder):
    return (row["name"] for row in table(folder, "traces", "trace", "list"))


def json_names(value, path):
    """Dotted, down to each value. The items of a list share their names."""
    if isinstance(value, list):
        return {path}.union(*(json_names(item, path) for item in value))
    if isinstance(value, dict):
        return set().union(*(json_names(item, f"{path}.{name}") for name, item in value.items()))
    return {path}


def names_in(path):
    """The columns of a CSV file, or the datasets and root attributes of an HDF5 file."""
    if path.suffix == ".csv":
        return next(csv.reader(line for line in path.read_text().splitlines() if not line.startswith("#")))
    if path.suffix != ".h5":
        return []
    with h5py.File(path) as file:
        names = [f"@{name}" for name in file.attrs]
        file.visit(names.append)
    return names


def outputs(folder):
    """What each of the command lines prints as JSON, the files that it writes, and the names in those."""
    copy_stored(folder)
    (folder / "flat.yaml").write_text("currency: EUR\nenergy: 0.1\n")
    for label, line in COMMAND_LINES.items():
        answer = json.loads(printed(folder, *line.split(), "--json"))
        # A figure that was absent may come to be given, and `keys` has what the scenario echoes.
        answer.pop("absent", None)
        answer.get("provenance", {}).pop("scenario", None)
        yield from json_names(answer, label)
        for path in [*folder.glob(f"{label}.csv"), *folder.glob(f"{label}/**/[!.]*.*")]:
            yield str(path.relative_to(folder))
            yield from (f"{path.relative_to(folder)} {name}" for name in names_in(path))


KINDS = {kind.__name__: kind for kind in (keys, figures, commands, profiles, outputs)}

if __name__ == "__main__":
    for name, kind in KINDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            lines = sorted(set(kind(Path(scratch))))
        Path(sys.argv[1], f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
