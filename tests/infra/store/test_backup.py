import json
import uuid

import pytest

from core.samples.templates import generate_templates
from core.usage.use import Use
from infra.catalogue.catalogue import open_catalogue
from infra.catalogue.loose_uses import keep_use
from infra.queue.chore import Nothing
from infra.settings import settings
from infra.store.artifacts import Artifact
from infra.store.backup import copy_store
from infra.store.opening import open_store, store
from infra.store.versioned import Manifest, Versioned
from tasks.inbox import sweep_inbox
from tasks.usage import count_uses
from tests.support.catalogues import add, sample

TEMPLATES = [t.model_dump_json(by_alias=True, exclude_none=True) for t in generate_templates(8, seed=0)]
IDS = [json.loads(template)["id"] for template in TEMPLATES]


class Stranger(Manifest):
    """A kind of manifest that the copying knows nothing of."""

    parts: dict[str, tuple[Artifact, ...]] = {}  # noqa: RUF012


def use(template, event):
    keep_use(
        open_catalogue("default"),
        Use.parse({"event_id": event, "template": template, "at": "2026-01-01T00:00Z"}),
    )


def drop(name, *templates):
    store().put(f"inbox/{name}", "\n".join(templates).encode())


def usage(cli):
    return {record["id"]: record["usage"] for record in cli("export").lines}


@pytest.fixture
def stocked():
    drop("first.jsonl", *TEMPLATES[:6])
    sweep_inbox(Nothing())


def test_backup_and_restore_as_the_manual_says(on_s3, stocked, cli, configure, tmp_path):
    cli("retire", IDS[0])
    use(IDS[1], "counted")
    count_uses(Nothing())
    use(IDS[1], "loose")
    drop("not taken yet.jsonl", TEMPLATES[6])
    news = Versioned(store(), "catalogues/Zürich/news/", Stranger)
    news.update(
        lambda manifest, draft: manifest.but(parts={"a": (draft.save("a", b"stories", copied=True),)})
    )
    exported, answered = cli("export").out, cli("recommend", "--json").json

    assert "2 catalogues and 1 inbox file" in cli("backup", tmp_path / "monday").out
    configure(MAKEREADY_STORE=tmp_path / "monday")
    assert cli("export").out == exported
    cli("backup", restored := f"s3://makeready/{uuid.uuid4().hex}")
    configure(MAKEREADY_STORE=restored)

    assert (cli("export").out, cli("recommend", "--json").json) == (exported, answered)
    copy = Versioned(store(), news.prefix, Stranger)
    assert copy.read() == news.read()
    assert copy.artifacts.get(copy.read().parts["a"][0]) == b"stories"
    assert cli("repair", "--json").json["damaged"] == []

    sweep_inbox(Nothing())
    use(IDS[1], "counted")
    count_uses(Nothing())
    assert usage(cli) == dict.fromkeys(IDS[:7], 0) | {IDS[1]: 2}
    assert [record["id"] for record in cli("export").lines if record.get("retired")] == IDS[:1]


@pytest.mark.parametrize("moment", range(1, 6))
def test_nothing_is_lost_whenever_the_service_counts_and_cleans(
    moment, stocked, cli, configure, tmp_path, monkeypatch
):
    """The service moves on just before the copy's nth read."""
    use(IDS[1], "one")
    count_uses(Nothing())
    use(IDS[1], "two")
    use(IDS[2], "three")
    drop("second.jsonl", TEMPLATES[6])
    source, reads = store(), []
    get = source.get

    def get_while_it_changes(key):
        reads.append(key)
        if len(reads) == moment + 1:
            count_uses(Nothing())
            sweep_inbox(Nothing())
            assert open_catalogue("default").clean()
        return get(key)

    monkeypatch.setattr(source, "get", get_while_it_changes)
    copy_store(settings().store, str(tmp_path / "copy"))
    configure(MAKEREADY_STORE=tmp_path / "copy")
    sweep_inbox(Nothing())
    assert usage(cli) == dict.fromkeys(IDS[:7], 0) | {IDS[1]: 2, IDS[2]: 1}
    assert cli("repair", "--json").json["damaged"] == []


def test_it_overwrites_nothing_and_refuses_an_empty_source(stocked, cli, configure, tmp_path):
    assert "already holds a store" in cli("backup", settings().store, code=2).err
    assert "s3://bucket/prefix, not 's3:/x/y'" in cli("backup", "s3:/x/y", code=2).err
    assert "destination is empty" in cli("backup", "", code=2).err
    configure(MAKEREADY_STORE=tmp_path / "mistyped")
    assert "holds no catalogue" in cli("backup", tmp_path / "new", code=2).err
    assert not (tmp_path / "new").exists()


def test_damage_fails_the_backup_and_the_remains_cannot_be_restored(stocked, cli, configure, tmp_path):
    catalogue = open_catalogue("default")
    store().put(catalogue.prefix + catalogue.read().published.standing.key, b"rot")
    assert "makeready repair" in cli("backup", tmp_path / "copy", code=1).err
    configure(MAKEREADY_STORE=tmp_path / "copy")
    assert "never finished" in cli("backup", tmp_path / "restored", code=2).err


def test_a_manifest_cannot_lead_out_of_the_destination(cli, tmp_path):
    artifact = Artifact(key="../../../outside", sha256="", size=0)
    store().put(
        "catalogues/x/manifest.json",
        Stranger(generation=1, parts={"a": (artifact,)}).model_dump_json().encode(),
    )
    assert "outside its folder" in cli("backup", tmp_path / "copy", code=1).err
    assert not open_store(str(tmp_path / "copy")).scan("catalogues/")


def test_a_copy_inside_the_store_is_refused_and_an_unfinished_one_is_called_so(cli, configure, tmp_path):
    add(sample(3))
    assert "is inside the store" in cli("backup", f"{settings().store}/copy", code=2).err
    cli("backup", tmp_path / "copy")
    (tmp_path / "copy/copy-unfinished.txt").touch()
    assert "never finished" in cli("backup", tmp_path / "copy", code=2).err
    configure(MAKEREADY_STORE=tmp_path / "copy")
    assert "never finished" in cli("status").err
