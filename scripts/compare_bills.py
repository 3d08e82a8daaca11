"""Compares wattyear's bills with those of NREL's PySAM (Utilityrate5), on a seeded sample of URDB records.

It needs the package nrel-pysam. docs/validation.md gives the commands and the result.
"""

import argparse
import copy
import gzip
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from PySAM import Utilityrate5, UtilityRateTools

Record = dict[str, Any]

TOLERANCE = 0.001
LEAST_AGREEMENT = 0.97
# SAM's year has 365 days and starts on a Monday, as 2018 does.
CALENDAR = ["--start", "2018-01-01", "--step", "1h", "--timezone", "UTC"]
DEMAND_UNITS = {"flatdemandstructure": "flatdemandunit", "demandratestructure": "demandrateunit"}


def mishandled(record: Record) -> str | None:
    """What in the record PySAM's converter ignores or gets wrong, if anything."""
    if record.get("lookbackpercent") or any(record.get("demandratchetpercentage", [])):
        return "a ratchet"
    if any(
        record.get(unit, record.get("demandunits", "kW")) != "kW" for s, unit in DEMAND_UNITS.items() if s in record
    ):
        return "demand in kVA, in hp or by the day"
    if "coincidentratestructure" in record:
        return "coincident demand"
    if any(record.get("fueladjustmentsmonthly", [])):
        return "fuel adjustments"
    return None


def kind_of_difference(record: Record) -> str:
    periods = record["energyratestructure"]
    units = [[tier.get("unit", "kWh") for tier in period] for period in periods]
    if any(tiers[0] != "kWh/kW" and "kWh/kW" in tiers for tiers in units):
        return "tiers in kWh/kW after tiers in kWh"
    if any(tiers[0] == "kWh/kW" and tiers[-1] != "kWh/kW" for tiers in units):
        return "a last tier in kWh after tiers in kWh/kW"
    structures = [record.get(name, []) for name in ["energyratestructure", *DEMAND_UNITS]]
    if any("max" in period[-1] for structure in structures for period in structure):
        return "a last tier with a bound"
    if any(tier["rate"] + tier.get("adj", 0) < 0 for period in periods for tier in period):
        return "a negative energy rate"
    return "unexplained"


def pysam_total(record: Record, load_kw: list[float]) -> float:
    model = Utilityrate5.new()
    model.ElectricityRates.assign(UtilityRateTools.URDBv8_to_ElectricityRates(copy.deepcopy(record)))
    # Nothing is generated, so the rules for exports do not matter; under this one, tiers count a month's energy.
    model.ElectricityRates.ur_metering_option = 0
    model.ElectricityRates.rate_escalation = [0]
    model.Lifetime.assign({"analysis_period": 1, "inflation_rate": 0, "system_use_lifetime_output": 0})
    model.SystemOutput.assign({"gen": [0] * len(load_kw), "degradation": [0]})
    model.Load.load = load_kw
    model.execute(0)
    return float(model.Outputs.utility_bill_wo_sys_year1)


def own_total(program: Path, record: Record, load: Path) -> float | None:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(record, file)
        file.flush()
        command = [str(program), "bill", str(load), "--tariff", file.name, "--json", *CALENDAR]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode == 2:
        return None
    done.check_returncode()
    return float(json.loads(done.stdout)["cost"]["total"])


def outcome(program: Path, record: Record, load: Path, load_kw: list[float]) -> str:
    ours = own_total(program, record, load)
    if ours is None:
        return "refused by wattyear"
    try:
        theirs = pysam_total(record, load_kw)
    except Exception as error:  # PySAM raises nothing narrower
        print(f"{record['label']}:", *str(error).split())
        return "refused by PySAM"
    if abs(ours - theirs) <= TOLERANCE * abs(theirs):
        return "agree"
    kind = kind_of_difference(record)
    print(f"{record['label']}: {ours:,.2f} against {theirs:,.2f} ({kind})")
    return f"differ: {kind}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="URDB records, one a line, gzipped")
    parser.add_argument("load", type=Path, help="8,760 hourly values of kW, one a line")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "wattyear")
    arguments = parser.parse_args()

    with gzip.open(arguments.corpus, "rt", encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    for reason, count in Counter(filter(None, map(mishandled, records))).most_common():
        print(f"{count:5} of {len(records)} left out for {reason}")
    usable = [record for record in records if not mishandled(record)]
    sample = random.Random(arguments.seed).sample(usable, min(arguments.count, len(usable)))
    load_kw = [float(word) for word in arguments.load.read_text(encoding="utf-8").split()]

    outcomes = Counter(outcome(arguments.program, record, arguments.load, load_kw) for record in sample)
    for name, count in outcomes.most_common():
        print(f"{count:5} {name}")
    share = outcomes["agree"] / len(sample)
    print(f"{share:.1%} of {len(sample)} agree within {TOLERANCE:.1%}")
    return share < LEAST_AGREEMENT


if __name__ == "__main__":
    sys.exit(main())
