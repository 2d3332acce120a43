import shutil

import pytest

from core.usage.use import Use
from infra.settings import settings
from infra.store.opening import store
from infra.store.versioned import artifacts_in
from tasks.usage import record_use
from tests.support.catalogues import add, ask, assert_served_whole, exported, manifest, sample


@pytest.fixture
def stocked():
    add(sample(30))
    add(sample(30, 31))
    record_use(Use(event_id="1", template=sample(1)[0]["id"]))


def damage(*keys):
    for key in keys:
        data = store().get(key := f"catalogues/default/{key}").data
        store().put(key, data[:-9] + bytes([data[-9] ^ 1]) + data[-8:])


def unclustered():
    return {id: record | {"cluster": None} for id, record in exported().items()}


@pytest.mark.usefixtures("stocked")
def test_whichever_artifact_is_damaged_the_catalogue_comes_back_whole(cli, configure, tmp_path):
    sound, before, keys = settings().store, unclustered(), {a.key for a in artifacts_in(manifest())}
    assert len(keys) == 13
    for number, key in enumerate(sorted(keys)):
        configure(MAKEREADY_STORE=shutil.copytree(sound, tmp_path / str(number)))
        damage(key)
        assert cli("recommend", "--json").json["admissible"] == 31, key
        cli("repair")
        assert cli("repair", "--json").json["damaged"] == [], key
        assert unclustered() == before, key
        assert_served_whole(before)


@pytest.mark.usefixtures("stocked")
def test_when_both_copies_are_lost_it_says_so_and_requests_are_still_answered(cli, configure):
    damage(*manifest().templates.keys)
    configure()
    assert "restore it from a backup" in cli("repair", code=1).err
    assert ask()["admissible"] == 31
