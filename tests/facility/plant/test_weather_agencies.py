"""The weather files of NASA POWER, PVGIS and NOAA. The air is saturated, so that the wet bulb is the dry bulb."""

from datetime import datetime, timedelta

import pytest

POWER = """-BEGIN HEADER-
NASA/POWER Source Native Resolution Hourly Data
Dates (month/day/year): 07/01/2018 through 07/03/2018 in {}
Location: Latitude  39.7   Longitude -104.9
Elevation from MERRA-2: Average for 0.5 x 0.625 degree lat/lon region = 1800.5 meters
Parameter(s):
T2M        MERRA-2 Temperature at 2 Meters ({})
PS         MERRA-2 Surface Pressure (kPa)
-END HEADER-
YEAR,MO,DY,HR,T2M,RH2M,PS
"""
PVGIS = "Elevation (m): 250\nmonth,year\n7,2011\ntime(UTC),T2m,RH,G(h),SP\n"
ISD = "STATION,DATE,ELEVATION,REPORT_TYPE,TMP,DEW\n"
LCD = "STATION,DATE,REPORT_TYPE,HourlyDewPointTemperature,HourlyDryBulbTemperature,HourlyStationPressure\n"


def rows(form, offset):
    """The temperature in C is the hour in UTC."""
    times = [datetime(2018, 7, 1) + timedelta(hours=i) for i in range(72)]
    return "".join(
        form.format(t=t + timedelta(hours=offset), c=t.hour, f=32 + 1.8 * t.hour, tenths=10 * t.hour) + "\n"
        for t in times
    )


@pytest.fixture
def outdoors(tmp_path, small):
    def run(text):
        (tmp_path / "weather").write_text(text)
        period = "period={start: 2018-07-02, end: 2018-07-03, timezone: America/Denver}"
        return small("facility.weather=weather", "step=1h", period)

    return run


FILES = {
    "power-solar": POWER.format("LST", "C") + rows("{t:%Y,%m,%d,%H},{c},100,-999", -7),
    "power-utc": POWER.format("UTC", "F") + rows("{t:%Y,%m,%d,%H},{f},100,82.1", 0),
    "pvgis": PVGIS + rows("2011{t:%m%d:%H%M},{c},100,0,99000", 0) + "\nT2m: 2-m air temperature (degree Celsius)\n",
    "isd": ISD
    + rows(
        '1,{t:%FT%T},9,FM-12,"{tenths:+05},1","{tenths:+05},1"\n1,{t:%FT%T},9,FM-15,"+0400,1","+0100,1"\n'
        '1,{t:%FT%H}:10:00,9,SOD,"+9999,9","+9999,9"\n1,{t:%FT%H}:20:00,9,FM-16,"+0600,3","+0100,1"',
        0,
    ),
    "lcd-f": LCD + rows("1,{t:%FT%T},FM-15,{f},{f},24.5\n1,{t:%FT%H}:10:00,FM-16,50,120s,24.5", -7),
    "lcd-c": LCD + rows("1,{t:%FT%T},FM-15,{c},{c},830\n1,{t:%FT%H}:59:00,SOD,,,", -7),
}


@pytest.mark.parametrize("name", FILES)
def test_each_hour_is_in_its_place_and_unit(outdoors, name):
    run = outdoors(FILES[name])
    expected = [(6 + hour) % 24 for hour in range(24)]
    assert run.series("dry_bulb_c") == pytest.approx(expected, abs=1e-4)
    assert run.series("wet_bulb_c") == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FILES["power-solar"].replace(" in LST", ""), "UTC or in solar time"),
        (FILES["lcd-c"].replace(",830", ","), "in F or in C"),
        (FILES["lcd-c"] + "2,2018-07-05T00:00:00,FM-15,1,1,830\n", 'for each "STATION"'),
    ],
    ids=["clock", "unit", "stations"],
)
def test_what_the_file_leaves_open_is_refused(tmp_path, refusal, text, cause):
    (tmp_path / "weather").write_text(text)
    assert cause in refusal("facility.weather=weather")
