"""The 0.1 s kernels on processors that this machine is not, under qemu-user."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
SOURCES = [Path(__file__).with_name("kernel_paths.c"), ROOT / "facility/load/ticks/kernel.c"]


def output_of(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    return subprocess.run([tool, *arguments], capture_output=True, text=True, check=True, timeout=120).stdout


def build(machine, folder):
    program = folder / "kernel_paths"
    options = ["-std=c17", "-O3", "-ffp-contract=off", "-static", f"-I{ROOT}"]
    output_of(f"{machine}-linux-gnu-gcc", *options, *SOURCES, "-o", program)
    return program


def right_paths(*command):
    verdicts = dict(line.split() for line in output_of(*command).splitlines())
    assert set(verdicts.values()) == {"right"}, verdicts
    return set(verdicts)


def test_each_x86_processor_takes_only_paths_that_it_has_and_they_give_the_plain_sum(tmp_path):
    """qemu 7.2 does not emulate AVX-512, so that path runs where the machine, or a later qemu, has it."""
    program = build("x86_64", tmp_path)
    assert right_paths("qemu-x86_64", "-cpu", "Nehalem", program) == {"best", "portable"}
    assert right_paths("qemu-x86_64", "-cpu", "Haswell", program) == {"best", "portable", "avx2"}
    assert right_paths("qemu-x86_64", "-cpu", "max", program) >= {"best", "portable", "avx2"}
    if platform.machine() == "x86_64":
        assert ("avx512" in right_paths(program)) == ("avx512_vnni" in Path("/proc/cpuinfo").read_text())


def test_on_arm_the_portable_path_is_neon_and_gives_the_plain_sum(tmp_path):
    program = build("aarch64", tmp_path)
    assert right_paths("qemu-aarch64", "-cpu", "cortex-a72", program) == {"best", "portable"}
    code = output_of("aarch64-linux-gnu-objdump", "--disassemble=add_portable", program)
    assert "smlal" in code or "smull2" in code
