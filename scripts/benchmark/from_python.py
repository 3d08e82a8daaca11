"""Prints the seconds that the Python package takes: for the year with its files, or for each job under a policy."""

import sys
import time
import warnings

import wattyear


def first_in_first_out(state: wattyear.State) -> range:
    return range(len(state.queue))


def seconds(case: str) -> float:
    began = time.perf_counter()
    if case == "year":
        wattyear.run("colocation", threads=2).write("out")
        return time.perf_counter() - began
    result = wattyear.run("colocation", {"period.end": "2018-01-11"}, policy=first_in_first_out)
    return (time.perf_counter() - began) / int(result["jobs.submitted"])


if __name__ == "__main__":
    warnings.simplefilter("ignore", wattyear.ResultWarning)
    print(seconds(sys.argv[1]))
