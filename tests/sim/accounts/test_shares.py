"""The bill split by tenant and by pool, worked by hand as docs/model/tenants.md states it.

February has 672 hours, of which the 168 of its last week are in `LATE`. A busy node draws 2 kW, and an idle one 1 kW.

                       first 504 h   last 168 h      kWh   peak kW
    tenant steady              200          200  134,400       200
    tenant late                  0          600  100,800       600
    idle nodes                 400          100  218,400       400
    pool a                     300          300  201,600       300
    pool b                     300          600  252,000       600
    the site                   600          900  453,600       900
"""

import pytest
import yaml

NODE = {"gpus": 4, "gpu_tdp_w": 700, "rated_w": 4000, "idle_w": 1000, "busy_w": 2000, "boundary": "wall"}
STEADY = {"submit": "0s", "runtime": "28d", "nodes": 100, "pool": "a"}
LATE = {"submit": "21d", "runtime": "7d", "nodes": 300, "pool": "b"}
SITE = {
    "period": {"start": "2018-02-01", "end": "2018-03-01"},
    "step": "1h",
    "fleet": {"a": NODE | {"nodes": 200}, "b": NODE | {"nodes": 300}},
    "tenants": {"steady": {"list": [STEADY]}, "late": {"list": [LATE]}},
}
STORE = {"power_kw": 10, "energy_kwh": 10, "shave_to_kw": 5000}  # full, and never called on
TENANTS = ("by_tenant.steady.total", "by_tenant.late.total", "without_tenant")
POOLS = ("by_pool.a.total", "by_pool.b.total", "without_pool")
RATES = {"energy": 0.1, "demand": 10}
# Under RATES, each part's kWh x 0.1 + its peak x 10. The site's bill is 45,360 + 9,000.
TENANTS_ALONE = (13_440 + 2000, 10_080 + 6000, 21_840 + 4000)
POOLS_ALONE = (20_160 + 3000, 25_200 + 6000, 0)


@pytest.fixture
def check(tmp_path, simulate):
    """Asserts that the site's bill is `total`, split in proportion to the bills of the parts alone."""

    def run(total, tenants_alone, pools_alone, **sections):
        (tmp_path / "site.yaml").write_text(yaml.safe_dump(SITE | sections))
        run = simulate("site.yaml")
        assert run["cost.total"] == pytest.approx(total)
        for names, alone in (TENANTS, tenants_alone), (POOLS, pools_alone):
            assert [run[f"cost.{name}"] for name in names] == pytest.approx([total * own / sum(alone) for own in alone])

    return run


def test_each_part_pays_the_rates_of_its_own_hours(check):
    """Only the first six hours of each day are cheap, and `late` works for the last twelve hours of the month."""
    tenants = SITE["tenants"] | {"late": {"list": [LATE | {"submit": "660h", "runtime": "12h"}]}}
    rates = {"energy": [{"rate": 0.05, "from": "00:00", "to": "06:00"}, {"rate": 0.2}]}
    always, at_the_end = 28 * (6 * 0.05 + 18 * 0.2), 12 * 0.2  # for a kW
    check(
        600 * always + 300 * at_the_end,
        (200 * always, 600 * at_the_end, 400 * always - 300 * at_the_end),
        (300 * always, 300 * always + 300 * at_the_end, 0),
        tenants=tenants,
        tariff=rates,
    )


def test_a_demand_charge_goes_by_each_parts_own_peak(check):
    check(9000, (2000, 6000, 4000), (3000, 6000, 0), tariff={"demand": 10})


def test_a_contracts_minimum_raises_the_bill_and_leaves_the_proportions(check):
    rates = RATES | {"demand": [{"rate": 10, "contract_share": 0.8}]}
    grid = {"contract": [{"date": "2018-01-01", "kw": 2000}]}
    check(45_360 + 16_000, TENANTS_ALONE, POOLS_ALONE, tariff=rates, grid=grid)


def test_fixed_charges_and_taxes_follow_energy_and_demand(check):
    check((45_360 + 9000 + 640) * 1.1, TENANTS_ALONE, POOLS_ALONE, tariff=RATES | {"fixed": 640, "taxes": 0.1})


def test_a_pue_raises_each_parts_energy(check):
    check(1.5 * 45_360, (13_440, 10_080, 21_840), (20_160, 25_200, 0), tariff={"energy": 0.1}, facility={"pue": 1.5})


@pytest.mark.parametrize("storage", [None, {"spare": STORE}], ids=["alone", "with an unused battery"])
def test_under_a_pue_each_part_has_its_share_of_the_overhead(check, storage):
    """The meter sees 600 + 180 kW and then 900 + 180 kW, which is 1.3 and then 1.2 times the IT load."""
    check(
        1.5 * 45_360 + 10_800,
        (1.5 * 13_440 + 1.3 * 2000, 1.5 * 10_080 + 1.2 * 6000, 1.5 * 21_840 + 1.3 * 4000),
        (1.5 * 20_160 + 1.3 * 3000, 1.5 * 25_200 + 1.2 * 6000, 0),
        tariff=RATES,
        facility={"pue": 1.5, "peak_overhead_kw": 180},
        storage=storage,
    )
