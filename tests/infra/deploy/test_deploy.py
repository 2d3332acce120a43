"""The deployment files agree with the code and with each other. No container is started."""

import json
import re
from pathlib import Path

import pytest
import yaml

from infra.metrics import METRICS_PORTS
from tests.support.promtool import promtool
from workers.roles import ROLES

ROOT = Path(__file__).parents[3]
DEPLOY = ROOT / "infra/deploy"
PROMETHEUS = DEPLOY / "prometheus"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
ALERTS = (PROMETHEUS / "alerts.yml").read_text()


@pytest.mark.parametrize(
    "command",
    ["check config --syntax-only prometheus.yml", "check rules alerts.yml", "test rules alerts.test.yml"],
)
def test_promtool_accepts(command):
    promtool(*command.split(), cwd=PROMETHEUS)


def test_every_query_of_the_dashboard_is_promql(tmp_path):
    panels = json.loads((DEPLOY / "grafana/makeready.json").read_text())["panels"]
    queries = [
        target["expr"].replace("$__rate_interval", "1m") for panel in panels for target in panel["targets"]
    ]
    rules = [{"record": f"query:{number}", "expr": query} for number, query in enumerate(queries)]
    (tmp_path / "rules.yml").write_text(json.dumps({"groups": [{"name": "dashboard", "rules": rules}]}))
    promtool("check", "rules", tmp_path / "rules.yml")


def test_every_alert_is_seen_to_fire_and_has_its_remedy():
    alerts = set(re.findall(r"- alert: (\w+)", ALERTS))
    assert alerts == set(re.findall(r'alertname="(\w+)"', (PROMETHEUS / "alerts.test.yml").read_text()))
    manual = (ROOT / "docs/operations.md").read_text().partition("## Alerts")[2]
    assert alerts == set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE))


@pytest.mark.parametrize("role", ROLES)
def test_every_role_is_run_checked_scraped_and_missed(role):
    assert SERVICES[role]["command"][:2] == ["worker", role]
    assert SERVICES[role]["healthcheck"]["test"][1:5] == ["makeready", "health", role, "--local"]
    jobs = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())["scrape_configs"]
    assert [{"names": [role], "type": "A", "port": METRICS_PORTS[role]}] in [
        job["dns_sd_configs"] for job in jobs
    ]
    assert f'absent(makeready_role{{role="{role}"}})' in ALERTS


def test_compose_listens_on_loopback_and_has_no_password_of_its_own():
    assert {port.split(":")[0] for service in SERVICES.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }
    secrets = [
        value
        for service in SERVICES.values()
        for name, value in service.get("environment", {}).items()
        if re.search("PASSWORD|SECRET|TOKEN|AUTH|BROKER", name)
    ]
    assert secrets
    assert all(re.search(r"\$\{\w+:\?", secret) for secret in secrets)
