"""What a released version stored, every later one opens whole."""

import json
import tarfile
from pathlib import Path

import pytest

from core.usage.use import Use
from infra.store.versioned import FORMAT
from tasks.usage import record_use
from tests.stores.write import observed
from tests.support.catalogues import add, assert_served_whole, brief, exported


@pytest.mark.parametrize("format", range(1, FORMAT + 1))
def test_a_stored_catalogue_opens_whole_and_can_be_worked_on(format, tmp_path, configure, cli):
    with tarfile.open(Path(__file__).with_name(f"format-{format}.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # from Python 3.11.4
        archive.extractall(tmp_path)
    configure(MAKEREADY_STORE=tmp_path / "store")
    assert observed() == json.loads((tmp_path / "observed.json").read_text())
    assert cli("repair", "--json").json["damaged"] == []

    for event in (0, "not counted yet", "new"):  # the first is in the ledger
        record_use(Use(event_id=event, template="added later"))
    add([brief("newer still", 140)])
    assert exported()["added later"]["usage"] == 42
    live = [id for id, record in exported().items() if "retired" not in record]
    assert_served_whole(live)
    assert cli("rollback", "--json").json["model"] == 1
    assert_served_whole(live)
