import json
import os
import subprocess

import pytest
from playwright.sync_api import expect

from core.samples.templates import sample_catalogue
from infra.servers.local import LocalRedis
from tests.support.browser import chromium
from tests.support.server import Server
from tests.support.service import COMMAND


@pytest.fixture(scope="session")
def sample():
    return [record.as_json() for record in sample_catalogue(240, 0)]


@pytest.fixture(scope="session")
def imported(sample, tmp_path_factory):
    """The folder of a catalogue that holds the sample, which no server touches."""
    folder = tmp_path_factory.mktemp("imported")
    (folder / "sample.json").write_text(json.dumps(sample))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MAKEREADY_")}
    environment["MAKEREADY_STORE"] = str(folder / "store")
    subprocess.run([*COMMAND, "import", folder / "sample.json"], env=environment, check=True)
    return folder / "store/catalogues/default"


def serving(imported, folder, **environment):
    server = Server(folder, **environment)
    server.copy_in(imported, "default")
    return server


@pytest.fixture(scope="session")
def server(imported, tmp_path_factory):
    """Alone on a folder, with no broker. Tests leave its default catalogue as it is."""
    with serving(imported, tmp_path_factory.mktemp("server")) as server:
        yield server
    assert '"level": "error"' not in server.log.read_text()


@pytest.fixture
def own(server, imported):
    """The name of a copy of the sample that this test may change."""
    return server.copy_in(imported)


@pytest.fixture(scope="session")
def token():
    return "correct horse é"


@pytest.fixture(scope="session")
def locked(imported, token, tmp_path_factory):
    """It has a token, and a broker that has gone away: so no job that it is sent ever runs."""
    with LocalRedis(tmp_path_factory.mktemp("redis")) as redis:
        environment = redis.environment | {"MAKEREADY_API_TOKEN": token}
    with serving(imported, tmp_path_factory.mktemp("locked"), **environment) as server:
        server.client.headers = {b"authorization": f"Bearer {token}".encode()}
        yield server
    assert '"level": "error"' not in server.log.read_text()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)  # it ends a hang, and times nothing
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """The test fails if a script does, if the page breaks its own policy, or if it calls another host."""
    faults = []
    with browser.new_context(viewport={"width": 1366, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: faults.append(said.text) if "Security Policy" in said.text else None)
        # On from the start: switched on in a loaded page, interception can miss the next request.
        page.route("**/never-asked-for", lambda route: route.abort())
        page.requests = []
        page.on("request", lambda request: page.requests.append(request))
        page.faults = faults
        yield page
    assert not faults
    here = ("http://127.0.0.1:", "http://localhost:", "blob:", "data:")
    assert not [request.url for request in page.requests if not request.url.startswith(here)]
