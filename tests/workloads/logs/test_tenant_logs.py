"""The figures of a log, where several tenants have one."""

SITE = """
period: {start: 2018-01-01, end: 2018-01-02}
fleet: {cpu: {nodes: 10, cores: 64, rated_w: 900, idle_w: 200, busy_w: 700, boundary: wall}}
tenants:
  lab: {log: {file: lab.csv}}
  cloud: {log: {file: cloud.csv}}
  listed: {list: [{submit: 1h, nodes: 1, runtime: 1h}]}
"""
# Each has one job that never ran, and the lab has one that outran its limit.
LAB = """submit,runtime,limit,nodes
2018-01-01T01:00,7200,3600,1
2018-01-01T02:00,0,3600,1
2018-01-01T04:00,1800,3600,2
"""
CLOUD = """submit,runtime,nodes
2018-01-01T06:00,0,1
2018-01-01T07:00,3600,3
"""


def test_each_tenant_has_the_figures_of_its_own_log(tmp_path, simulate):
    for name, text in {"site.yaml": SITE, "lab.csv": LAB, "cloud.csv": CLOUD}.items():
        (tmp_path / name).write_text(text)
    run = simulate("site.yaml")
    names = ("records", "used", "over_limit", "first_submit", "last_end")
    lab, cloud = ([run[f"jobs.by_tenant.{tenant}.log.{name}"] for name in names] for tenant in ("lab", "cloud"))
    assert lab == [3, 2, 1, "2018-01-01T01:00:00Z", "2018-01-01T04:30:00Z"]
    assert cloud == [2, 1, 0, "2018-01-01T07:00:00Z", "2018-01-01T08:00:00Z"]
    assert "log" not in run["jobs.by_tenant.listed"]
    assert run["jobs.log"] == run["jobs.by_tenant.lab.log"]
    assert run["jobs.skipped"] == 2
