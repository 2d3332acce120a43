"""`makeready up`, started twice on one folder. The tests follow one another, because starting is slow."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

import psutil
import pytest

from core.samples.templates import generate_templates
from infra.servers.local import free_port
from tests.support.service import COMMAND, eventually
from tests.support.watching import Scraped, fetch, has_ended, logged
from workers.roles import ROLES

CLEAN = {name: value for name, value in os.environ.items() if not name.startswith("MAKEREADY_")}


class Up:
    def __init__(self, folder):
        self.data, self.port = folder / "the paper's data", free_port()
        self.out, self.log = folder / "out", folder / "log"
        self.environment = CLEAN | {"XDG_DATA_HOME": str(folder / "home")}
        self.source = f". {shlex.quote(str(self.data / 'env'))}"

    def start(self, *options, first=":"):
        command = shlex.join([*COMMAND, "up", "--data", str(self.data), *options])
        with self.out.open("wb") as out, self.log.open("wb") as log:
            self.process = subprocess.Popen(
                ["sh", "-c", f"{first}; exec {command}"],
                env=self.environment,
                stdout=out,
                stderr=log,
                process_group=0,
            )
        eventually(lambda: "Ctrl-C" in self.out.read_text() or self.process.poll() is not None, 180)
        assert self.process.poll() is None, self.log.read_text()

    def run(self, *arguments):
        command = f"{self.source}; exec {shlex.join([*COMMAND, *map(str, arguments)])}"
        return subprocess.run(
            ["sh", "-c", command], env=self.environment, capture_output=True, text=True, timeout=120
        )

    def children(self, word=""):
        alive = [
            child
            for child in psutil.Process(self.process.pid).children(recursive=True)
            if not has_ended(child)
        ]
        return [child for child in alive if word in " ".join(child.cmdline()).replace(str(self.data), "")]


@pytest.fixture(scope="module")
def up(tmp_path_factory, redis_server, minio):  # these two, so that their programs are installed
    up = Up(tmp_path_factory.mktemp("up"))
    try:
        up.start("--port", str(up.port))
        yield up
    finally:
        up.process.terminate()
        up.process.wait(90)


def test_it_prints_the_address_and_a_private_file_that_points_commands_at_it(up, tmp_path):
    said = up.out.read_text()
    assert f"http://127.0.0.1:{up.port}/" in said
    assert up.source in said
    assert "Not started" not in said
    assert (up.data / "env").stat().st_mode & 0o777 == 0o600

    lines = [t.model_dump_json(by_alias=True, exclude_none=True) for t in generate_templates(6, seed=0)]
    (tmp_path / "templates.jsonl").write_text("\n".join(lines))
    assert up.run("import", tmp_path / "templates.jsonl").returncode == 0
    eventually(lambda: Scraped(fetch(up.port, "/metrics"))("makeready_store_up"))
    health = up.run("health", "--timeout", 60)
    assert (health.returncode, len(health.stdout.splitlines())) == (0, len(ROLES))


def test_everything_is_on_loopback_in_one_session_with_no_secret_on_show(up):
    children = up.children()
    listening = [c.laddr for child in children for c in child.net_connections() if c.status == "LISTEN"]
    assert {address.ip for address in listening} <= {"127.0.0.1", "::1"}
    assert len({address.port for address in listening}) == 3 + len(ROLES)
    assert {os.getsid(child.pid) for child in children} == {os.getsid(up.process.pid)}
    on_show = up.out.read_text() + up.log.read_text() + str([child.cmdline() for child in children])
    assert not any((up.data / server / "secret").read_text() in on_show for server in ("redis", "minio"))


def test_a_second_one_on_the_folder_is_refused(up):
    second = up.run("up", "--data", up.data)
    assert second.returncode == 2
    assert "already running" in second.stderr


def test_what_dies_is_started_again(up):
    for victim in (*up.children("redis-server"), *up.children("worker recommend")):
        victim.kill()
    eventually(lambda: len(re.findall("killed by signal 9", up.log.read_text())) == 2)
    eventually(lambda: up.run("health", "--timeout", 10).returncode == 0, 120)


def test_ctrl_c_stops_the_workers_before_their_servers_and_leaves_nothing(up):
    children, before = up.children(), len(logged(up.log))
    os.killpg(up.process.pid, signal.SIGINT)
    assert up.process.wait(90) == 0
    assert all(map(has_ended, children))
    last = logged(up.log)[before:]
    assert {line["role"] for line in last if line["event"] == "stopped"} == set(ROLES)
    assert not [line for line in last if line["level"] != "info"]


def test_a_second_run_has_the_same_data_and_address_even_from_a_shell_that_points_at_the_first(up):
    variables = (up.data / "env").read_text()
    up.start(first=up.source)
    assert (up.data / "env").read_text() == variables
    assert f"http://127.0.0.1:{up.port}/" in up.out.read_text()
    assert json.loads(up.run("status", "--json").stdout)["templates"] == 6


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends children with their parent")
def test_even_kill_9_leaves_nothing(up):
    children = up.children()
    assert len(children) == 4 + len(ROLES)
    up.process.kill()
    eventually(lambda: all(map(has_ended, children)))
