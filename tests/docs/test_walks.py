"""Types the commands of the README and the manual as they are written, and reads the output that they quote."""

import os
import re
import shlex
import shutil
import sys

import pytest

from support.program import PROGRAM, ROOT, WITH_PACKAGE, execute

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
END = "-- the end of a block --"
NEEDS_SLURM = pytest.mark.skipif(not os.environ.get("WATTYEAR_TEST_SLURM"), reason="run it under .ci/with-slurm")


def steps(page):
    """Each block of the page as shell commands, with the `text` block that follows it, or "".
    The README and the tutorials are followed whole. Other pages also show commands for the reader's own files, so
    there only those count whose output is quoted."""
    found = []
    for language, text in BLOCK.findall((ROOT / page).read_text(encoding="utf-8")):
        if language == "sh":
            found.append([re.sub(r"(?m)^scripts/test\b.*", "", text), ""])  # which is what runs this test
        elif language == "python":
            found.append([f"{shlex.quote(sys.executable)} -c {shlex.quote(text)}", ""])
        elif language == "text":
            found[-1][1] = text
    return [step for step in found if step[1] or page == "README.md" or page.startswith("docs/tutorials/")]


def walk(page, clone):
    """Follows a page in one shell, and returns each step's quotation with what the step printed."""
    for name in ("scripts", "build", "build-conda"):
        (clone / name).symlink_to(ROOT / name)
    shutil.copytree(ROOT / "examples", clone / "examples")
    script = "".join(f"{commands}\necho '{END}'\n" for commands, _ in steps(page))
    env = WITH_PACKAGE | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    done = execute("bash", "-ec", f"exec 2>&1\n{script}", cwd=clone, env=env)
    return zip((quoted for _, quoted in steps(page)), done.stdout.split(f"{END}\n")[:-1], strict=True)


PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("docs/**/*.md"))]
ON_SLURM, ON_ERCOT = "docs/tutorials/slurm.md", "docs/tutorials/power-limit.md"


@pytest.mark.parametrize(
    "page",
    [
        *(page for page in PAGES if steps(page) and page not in (ON_SLURM, ON_ERCOT)),
        pytest.param(ON_SLURM, marks=NEEDS_SLURM),
    ],
)
def test_the_commands_work_and_print_what_the_page_quotes(page, tmp_path):
    """A quotation is whole lines in a row, and `...` stands for lines that it leaves out."""
    for quoted, printed in walk(page, tmp_path):
        pattern = "(?s:.*)".join(f"^{re.escape(part)}" for part in re.split(r"(?m)^\.\.\.\n", quoted))
        assert re.search(pattern, printed, re.MULTILINE), f"{page} quotes:\n{quoted}\nbut it prints:\n{printed}"


def test_the_tutorial_on_power_limits_prints_what_it_quotes(tmp_path, reference):
    (tmp_path / "ercot.csv").symlink_to(reference("system/ercot-2023-hourly.csv"))
    test_the_commands_work_and_print_what_the_page_quotes(ON_ERCOT, tmp_path)


def test_the_planner_is_shown_the_scenario_that_is_run():
    page = (ROOT / "docs/tutorials/planner.md").read_text(encoding="utf-8")
    assert (ROOT / "examples/planner/site.yaml").read_text().endswith(dict(BLOCK.findall(page))["yaml"])
