"""Checks the #includes of the tree given as the argument: their direction between folders, and that none is circular.

A module is x.c with x.h. The one circle allowed is a pair: x.c includes a private header of its folder, one with no
.c file of its own, and that header includes x.h.
"""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A folder may include its own headers and those of the folders before it. What lies in sim/ itself, beside the three
# stages, may use them all.
LAYERS = [
    *("core/", "readers/", "output/", "workloads/", "scheduler/", "facility/"),
    *("sim/scenario/", "sim/run/", "sim/studies/", "sim/", "cli/"),
]
# These may include only what is listed. The public header is installed alone.
NARROWER = {"output/": ["core/", "output/"], "sim/wattyear.h": []}

INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+?)[>"]')


@dataclass(frozen=True)
class Include:
    path: str
    line: int
    header: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: includes {self.header}"


# For each module, the modules that it includes, and a line that does so.
Graph = dict[str, dict[str, Include]]


def includes(root: Path) -> Iterator[Include]:
    """Those of our own headers."""
    for file in sorted({file for folder in LAYERS for file in (root / folder).rglob("*.[ch]")}):
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and (match[1] == '"' or match[2].startswith(tuple(LAYERS))):
                yield Include(file.relative_to(root).as_posix(), number, match[2])


def layer(path: str) -> int:
    return next(index for index, folder in enumerate(LAYERS) if path.startswith(folder))


def objection(path: str, header: str) -> str | None:
    if not header.startswith(tuple(LAYERS)) or ".." in header.split("/"):
        return "name a header of the product by its path from the root"
    for place, allowed in NARROWER.items():
        if path.startswith(place) and not header.startswith(tuple(allowed)):
            return f"{place} may include only {' and '.join(allowed) or 'standard headers'}"
    if layer(header) > layer(path):
        return f"{LAYERS[layer(path)]} may not include {LAYERS[layer(header)]}"
    return None


def module(path: str) -> str:
    return path.rpartition(".")[0]


def is_private_pair(root: Path, circle: list[Include]) -> bool:
    if len(circle) != 2:
        return False
    source, header = sorted((root / include.path for include in circle), key=lambda path: path.suffix)
    return source.suffix == ".c" and source.parent == header.parent and not header.with_suffix(".c").exists()


def circles_through(graph: Graph, start: str) -> Iterator[list[Include]]:
    """Chains of includes that lead from a module back to itself, shortest first."""
    chains: deque[tuple[str, list[Include]]] = deque([(start, [])])
    seen = set()
    while chains:
        here, chain = chains.popleft()
        for there, include in graph.get(here, {}).items():
            if there == start:
                yield [*chain, include]
            elif there not in seen:
                seen.add(there)
                chains.append((there, [*chain, include]))


def circles(root: Path, all_includes: list[Include]) -> list[list[Include]]:
    """The shortest circle through each module that is in one."""
    graph: Graph = defaultdict(dict)
    for include in reversed(all_includes):  # so that a header's include counts before that of its .c file
        if module(include.path) != module(include.header):
            graph[module(include.path)].setdefault(module(include.header), include)
    found: dict[frozenset[Include], list[Include]] = {}
    for start in sorted(graph):
        if circle := next((each for each in circles_through(graph, start) if not is_private_pair(root, each)), None):
            found.setdefault(frozenset(circle), circle)
    return list(found.values())


def findings(root: Path) -> Iterator[str]:
    all_includes = list(includes(root))
    for include in all_includes:
        if reason := objection(include.path, include.header):
            yield f"{include}; {reason}"
    for circle in circles(root, all_includes):
        names = [module(include.path) for include in [*circle, circle[0]]]
        yield f"a circle of includes: {' -> '.join(names)}"
        yield from (f"    {include}" for include in circle)


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]))) or None)
