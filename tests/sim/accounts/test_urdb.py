"""URDB's fields, on records written here."""

import json

import pytest

from support.bills import column

JANUARY = [100] * 744
ALWAYS = [[0] * 24] * 12
BASE = {"energyratestructure": [[{"rate": 0}]], "energyweekdayschedule": ALWAYS, "energyweekendschedule": ALWAYS}
FLAT = {"flatdemandstructure": [[{"rate": 1.5, "adj": 0.5}]], "flatdemandmonths": [0] * 12}


@pytest.fixture
def record(tmp_path):
    def write(fields, wrap=lambda whole: whole):
        (tmp_path / "urdb.json").write_text(json.dumps(wrap(BASE | fields)))
        return "urdb.json"

    return write


def energy(*tiers):
    return {"energyratestructure": [[dict(zip(("rate", "max", "unit"), tier, strict=False)) for tier in tiers]]}


@pytest.mark.parametrize("wrap", [lambda r: r, lambda r: {"items": [r]}, lambda r: json.dumps({"items": [r]})])
def test_a_record_may_be_bare_under_items_or_within_a_string(bill, record, wrap):
    assert bill(JANUARY, record(FLAT, wrap))["cost.total"] == pytest.approx(200)


@pytest.mark.parametrize(
    ("fields", "total", "warning"),
    [
        (energy((1, 100, "kWh daily"), (0,)), 3100, None),
        (energy((1, 300, "kWh/kW"), (0.5,)), 30_000 + 22_200, None),
        (energy((9, 200, "kWh/kW"), (2, 5000), (1,), (0, None, "kWh/kW")), 10_000 + 15_000, None),
        (energy((2, 1000), (1, 200, "kWh/kW"), (0,)), 2000 + 19_000, "mix kWh and kWh/kW"),
        (energy((1, 1000)), 74_400, "also used beyond it"),
        (FLAT | {"flatdemandunit": "kW daily"}, 200 * 31, None),
        (FLAT | {"flatdemandunit": "kVA"}, 200, "power factor of 1"),
        (FLAT | {"flatdemandunit": "hp"}, 200 / 0.745699872, "hp"),
        (FLAT | {"demandwindow": 0.15}, 200, "demandwindow"),
        (FLAT | {"peakkwcapacitymax": 50}, 200, "at most 50 kW"),
        ({"coincidentratestructure": [[{"rate": 3}]], "coincidentschedule": ALWAYS}, 300, "coincident demand"),
        ({"fueladjustmentsmonthly": [0.01] + [0] * 11}, 744, None),
        ({"fixedchargefirstmeter": "120", "fixedchargeunits": "$/year"}, 10, None),
        ({"fixedmonthlycharge": 7, "minmonthlycharge": 9}, 9, None),
        ({"minCharge": 2, "minChargeUnits": "$/day"}, 62, None),
        ({"demandreactivepowercharge": 0.5}, 0, "leaves out reactive power"),
        ({"fixedattrs": [{"Meter rent": "$8"}]}, 0, "Meter rent"),
        ({"servicetype": "Delivery"}, 0, "the energy itself"),
        ({"demandcomments": "At least 80% of the peak of the preceding eleven months"}, 0, "any ratchet"),
        ({"description": "Minimum monthly bill: $7 a kW"}, 0, "any minimum charge"),
        ({"description": "Minimum monthly bill: $7", "mincharge": 7}, 7, None),
        ({"enddate": 1_500_000_000}, 0, "ended on 2017-07-14"),
        ({"enddate": 1_600_000_000}, 0, None),
    ],
)
def test_each_field_is_billed_or_named_in_a_warning(bill, record, fields, total, warning):
    month = bill(JANUARY, record({"demandwindow": 60} | fields))
    assert month["cost.total"] == pytest.approx(total)
    assert warning in month.stderr if warning else not month["warnings"]


@pytest.mark.parametrize(
    ("fields", "billed"),
    [
        ({"lookbackpercent": 0.5, "lookbackrange": 1}, [1000, 600, 300]),
        ({"lookbackpercent": 0.5, "lookbackrange": 0, "lookbackmonths": [True] * 12}, [1000, 600, 500]),
        ({"lookbackpercent": 0.9, "lookbackmonths": [False, True] + [False] * 10}, [1000, 600, 540]),
        ({"demandratchetpercentage": [70] + [0] * 11}, [1000, 700, 700]),
    ],
)
def test_ratchets_bind_flat_demand_or_else_time_of_use_demand(bill, record, fields, billed):
    load = [1000] * 31 + [600] * 28 + [100] * 31
    afternoons = [[0] * 12 + [1 + month] * 12 for month in (0, 1) * 6]
    timed = {"demandweekdayschedule": afternoons, "demandweekendschedule": afternoons}
    timed["demandratestructure"] = [[{"rate": 0}], [{"rate": 2}], [{"rate": 2}]]
    for demand in (FLAT, timed):
        assert column(bill(load, record(demand | fields), step="1d"), "demand") == pytest.approx(
            [2 * kw for kw in billed]
        )


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (energy((1,), (2,)), "energyratestructure, period 1: the tiers are malformed"),
        (energy(("dear",)), "rate holds something other than a number"),
        (energy((1, 5, "kWh/hp"), (2,)), '"kWh/hp" are not modeled'),
        ({"energyweekendschedule": [[1] * 24] * 12}, "energyweekendschedule names a period"),
        ({"energyweekdayschedule": [[0] * 23] * 12}, "12 months of 24 hours"),
        ({"energyratestructure": None}, "no energyratestructure"),
        ({"lookbackpercent": 80}, "write 0.8"),
        ({"items": [{}, {}]}, "2 tariffs"),
        ({"demandRateStrux": []}, "bulk export"),
    ],
)
def test_a_faulty_record_is_refused_with_its_field(bill, record, fields, cause):
    assert cause in bill([1], record(fields), status=2)


@pytest.mark.parametrize("stated", [80, 0.8])
def test_a_ratchets_percentage_may_be_a_fraction(bill, record, stated):
    found = bill([100] * 744 + [10] * 672, record(FLAT | {"demandratchetpercentage": [stated] * 12}))
    assert column(found, "demand") == pytest.approx([200, 160])
    assert "up to 80 %" in found.stderr


@pytest.mark.parametrize("field", ["coincidentschedule", "coincidentrateschedule"])
def test_the_coincident_schedule_has_two_names(bill, record, field):
    fields = {"coincidentratestructure": [[{"rate": 0}], [{"rate": 3}]], field: [[0] * 16 + [1] * 8] * 12}
    assert bill(JANUARY, record(fields))["cost.demand"] == pytest.approx(300)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"peakkwhusagemax": 50_000}, "at most 50000 kWh a month"),
        ({"peakkwhusagemin": 80_000}, "at least 80000 kWh a month"),
        ({"startdate": 1893456000}, "starts on 2030-01-01"),
    ],
)
def test_a_record_that_is_not_offered_to_the_load_draws_a_warning(bill, record, fields, words):
    assert words in bill(JANUARY, record(fields)).stderr
    assert "offered" not in bill(JANUARY, record({"peakkwhusagemin": 70_000, "peakkwhusagemax": 80_000})).stderr


def test_an_error_of_the_api_is_shown_in_its_own_words(bill, record):
    answer = record({}, lambda _: {"error": {"code": "API_KEY_INVALID", "message": "get a key"}})
    assert 'API_KEY_INVALID: "get a key"' in bill(JANUARY, answer, status=2)
