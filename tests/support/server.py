"""`makeready serve` as a real process on a free port, and a plain client for it."""

import os
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import httpx

from tests.support.service import COMMAND, eventually


class Server:
    """On a folder store in `folder`, unless the environment names another."""

    def __init__(self, folder: Path, *arguments: str, **environment: str):
        self.store, self.log = folder / "store", folder / "serve.log"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MAKEREADY_")}
        self.environment = inherited | {"MAKEREADY_STORE": str(self.store)} | environment
        self._command = [*COMMAND, "serve", "--port", "0", *arguments]

    def __enter__(self):
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(self._command, env=self.environment, stdout=log, stderr=log)
        try:
            self.url = eventually(self._address)
        except BaseException:
            self._kill()
            raise
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        return self

    def __exit__(self, *_):
        self.client.close()
        self._kill()

    def add(self, templates, catalogue="default"):
        """Returns once they are served."""
        reply = self.client.post("/v1/templates", json={"templates": templates, "catalogue": catalogue})
        assert reply.is_success, reply.text
        eventually(lambda: self.get("/v1/status", catalogue=catalogue)["up_to_date"], 120, every=0.2)
        version = self.get("/v1/status", catalogue=catalogue)["version"]
        eventually(lambda: self.get("/v1/templates", catalogue=catalogue)["version"] >= version)

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def post(self, path, **body):
        return self.client.post(path, json=body).raise_for_status().json()

    def copy_in(self, catalogue: Path, name: str | None = None) -> str:
        """A catalogue of the test's own, without the cost of an import."""
        name = name or f"copy-{uuid.uuid4().hex[:8]}"
        (self.store / "catalogues").mkdir(parents=True, exist_ok=True)
        shutil.copytree(catalogue, self.store.parent / name).rename(self.store / "catalogues" / name)
        return name

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"ready at (http://[^\"]+)", self.log.read_text())
        return found and found[1]

    def _kill(self):
        self.process.kill()
        self.process.wait()


def brief(id, height=60):
    """A small template: a headline over one column."""

    def box(top, bottom):
        return [[0, top], [43, top], [43, bottom], [0, bottom]]

    elements = [{"class": "title", "polygon": box(0, 10)}, {"class": "body", "polygon": box(12, height)}]
    return {"id": id, "width": 43, "height": height, "elements": elements}
