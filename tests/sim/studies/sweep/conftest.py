import pytest

from support.program import PROGRAM, execute
from support.sweeps import CURVE, tables, write_site


@pytest.fixture
def sweep(wattyear, tmp_path):
    """`sweep(*args)` sweeps the small site into tmp_path/out."""
    write_site(tmp_path)
    return lambda *args, **options: wattyear("sweep", "site.yaml", "--out", "out", *args, **options)


@pytest.fixture(scope="session")
def curve_tables(tmp_path_factory):
    """The tables of CURVE, from a sweep on one thread that nothing disturbed."""
    folder = tmp_path_factory.mktemp("curve")
    write_site(folder)
    execute(PROGRAM, "sweep", "site.yaml", *CURVE, "--threads", 1, "--out", "out", cwd=folder)
    return tables(folder / "out")
