"""A small site that serves, with round figures."""

import pytest
import yaml

SITE = """
period: {start: 2018-01-01, end: 2018-01-02}
fleet:
  pool: {nodes: 10, gpus: 4, gpu_tdp_w: 700, rated_w: 4000, idle_w: 500}
serving:
  rate_per_s: 45
  streams:
    chat:
      limit_per_s: 20
      curve:
        - {rate_per_s: 10, mean_w: 2000, peak_w: 2100, latency_s: 2, p90_latency_s: 4, tokens_per_s: 1000}
        - {rate_per_s: 20, mean_w: 3000, peak_w: 3200, latency_s: 6, p90_latency_s: 12, tokens_per_s: 2000}
"""


@pytest.fixture
def arguments(tmp_path):
    """`arguments("a=1", b=2)` names that site with those settings. A keyword is a key of its stream."""
    (tmp_path / "site.yaml").write_text(SITE)

    def words(*settings, **keys):
        flow = {name: yaml.safe_dump([value], default_flow_style=True, width=1e9) for name, value in keys.items()}
        own = [f"serving.streams.chat.{name}={text.strip()[1:-1]}" for name, text in flow.items()]
        return ["site.yaml", *(word for setting in [*settings, *own] for word in ("--set", setting))]

    return words


@pytest.fixture
def serve(simulate, arguments):
    return lambda *settings, **keys: simulate(*arguments(*settings, **keys))


@pytest.fixture
def refusal(wattyear, arguments):
    """The message with which `check` refuses that site."""
    return lambda *settings, **keys: wattyear("check", *arguments(*settings, **keys), status=2).stderr
