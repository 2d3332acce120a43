"""The whole service on one machine: its servers, every worker, the beat and the page."""

import logging
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from socket import gethostname
from urllib.parse import urlsplit

from core.errors import Unavailable
from infra.logs import log_as
from infra.queue.broker import depth
from infra.queue.task import Queue
from infra.servers.local import HOST, LocalServer
from infra.servers.site import Site, occupy
from infra.settings import change_settings, settings
from infra.store.objects import CATALOGUES
from infra.store.opening import open_store, store
from workers.health import check
from workers.roles import ROLES
from workers.supervisor import Child, die_with_parent, stop_all

log = logging.getLogger(__name__)

_START_SECONDS = 120


def run_service(folder: Path, page_port: int | None, announce: Callable[[str], None]) -> None:
    """Until a signal comes. A second Ctrl-C does not wait for the workers to finish."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: signals.append(number))

    with occupy(folder, page_port) as site, ExitStack() as stops:
        description = _describe(site)
        change_settings(**site.environment)
        log_as("up")

        servers = [Child(name, partial(_start_server, server)) for name, server in site.servers.items()]
        children = _children(site)
        stops.callback(stop_all, servers, lambda: False)
        stops.callback(stop_all, list(children), lambda: signals.count(signal.SIGINT) > 1)  # these go first
        for server in servers:
            server.start()
        store().folders(CATALOGUES)  # if what the user named is out of reach, say so and stop
        depth("recommend")

        starting, deadline = dict(children), time.monotonic() + _START_SECONDS
        while not signals:
            for child in (*servers, *children):
                child.tend()
            if starting:
                starting = {
                    child: is_up for child, is_up in starting.items() if not (child.failures or is_up())
                }
                if not starting or time.monotonic() > deadline:
                    missing = [child.name for child in children if child.failures or child in starting]
                    announce(
                        description + "".join(f"\nNot started: {name}; see its log." for name in missing)
                    )
                    starting = {}
            time.sleep(0.2)
        log.info("stopping")


def _children(site: Site) -> dict[Child, Callable[[], bool]]:
    """Each with the test that it has started."""

    def command(*arguments: str) -> Child:
        return Child(
            " ".join(arguments[:2] if arguments[0] == "worker" else arguments[:1]),
            partial(_launch, arguments),
        )

    return {
        command("serve", "--host", HOST, "--port", str(site.ports.page)): partial(_serves, site.ports.page),
        command("beat"): lambda: True,
        **{command("worker", name): partial(_consumes, role.queue) for name, role in ROLES.items()},
    }


def _launch(arguments: tuple[str, ...]) -> subprocess.Popen[bytes]:
    # A group but not a session of its own: Linux shares the CPU equally between sessions, whatever
    # their niceness, and the gpu worker would no longer give way to requests.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "makeready", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        process_group=0,
        preexec_fn=die_with_parent,
    )


def _start_server(server: LocalServer) -> subprocess.Popen[bytes] | None:
    return server.start(die_with_parent).process


def _consumes(queue: Queue) -> bool:
    try:
        check(queue, 0.1, gethostname())
    except Unavailable:
        return False
    return True


def _serves(port: int) -> bool:
    try:
        with closing(HTTPConnection(HOST, port, timeout=1)) as page:
            page.request("GET", "/healthz")
            return page.getresponse().status == 200
    except (OSError, HTTPException):
        return False


def _describe(site: Site) -> str:
    given = settings()
    if site.own_minio:
        store = f"{site.store}, on a MinIO at {HOST}:{site.ports.minio}"
    else:
        store = (
            f"{site.store} ({'from MAKEREADY_STORE' if 'store' in given.model_fields_set else 'the default'})"
        )
    redis = urlsplit(site.environment["MAKEREADY_BROKER_URL"]).netloc.rpartition("@")[2]
    lines = [
        f"Makeready is at http://{HOST}:{site.ports.page}/",
        f"  Store  {store}",
        f"  Redis  {redis}{'' if site.own_redis else ' (from MAKEREADY_BROKER_URL)'}",
        f"  Data   {site.folder}",
        f"Point the command line at it with: . {shlex.quote(str(site.env_file))}",
    ]
    if site.own_minio and "://" not in given.store and open_store(given.store).folders(CATALOGUES):
        lines.append(
            "What you imported without the service is in another store. To serve that one instead: "
            f"MAKEREADY_STORE={shlex.quote(given.store)} makeready up"
        )
    return "\n".join([*lines, "Ctrl-C stops it."])
