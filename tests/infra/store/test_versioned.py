import json

import pytest

from core.errors import Corrupt, Incompatible
from infra.store.artifacts import Artifact
from infra.store.opening import store
from infra.store.scratch import Scratch
from infra.store.versioned import Manifest, Versioned

pytestmark = pytest.mark.usefixtures("on_each_store")


class Shelf(Manifest):
    text: Artifact | None = None


def opened():
    return Versioned(store(), "shelf/", Shelf)


def write(text, *, copied=False):
    return opened().update(lambda shelf, draft: shelf.but(text=draft.save("a.txt", text, copied=copied)))


def read():
    versioned = opened()
    return versioned.view(lambda shelf: versioned.load(shelf.text, bytes))


def test_a_change_that_changes_nothing_writes_nothing():
    assert opened().update(lambda shelf, _: shelf).generation == 0
    assert write(b"one").generation == write(b"one").generation == 1


def test_clean_up_deletes_only_what_is_no_longer_named():
    write(b"old", copied=True)
    write(b"new")
    assert opened().clean() == 2
    assert opened().clean() == 0
    assert read() == b"new"


def test_a_writer_overtaken_by_clean_up_writes_its_artifacts_again():
    write(b"old")
    attempts = []

    def change(shelf, draft):
        attempts.append(draft.save("a.txt", b"new"))
        if len(attempts) == 1:
            assert opened().clean() == 1  # ours, which no manifest names yet
        return shelf.but(text=attempts[-1])

    opened().update(change)
    assert len(attempts) == 2
    assert read() == b"new"


def test_a_reader_overtaken_by_clean_up_starts_again():
    write(b"old")
    versioned, seen = opened(), []

    def look(shelf):
        if not seen:
            seen.append(write(b"new"))
            opened().clean()
        return versioned.load(shelf.text, bytes)

    assert versioned.view(look) == b"new"
    assert store().get(versioned.damage_key) is None


def test_nothing_is_cleaned_up_while_the_manifest_is_missing():
    key = "shelf/" + write(b"precious").text.key
    store().delete("shelf/manifest.json")
    assert opened().clean() == 0
    assert store().get(key).data == b"precious"


def test_damage_is_reported_or_mended_from_the_copy():
    key = "shelf/" + write(b"precious", copied=True).text.key
    store().put(key, b"pre")
    assert read() == store().get(key).data == b"precious"

    store().put("shelf/" + write(b"derived").text.key, b"deriveD")
    with pytest.raises(Corrupt, match="a.txt in the store is damaged"):  # noqa: RUF043
        read()
    assert store().get(opened().damage_key)


def test_a_newer_format_is_refused_by_name_and_a_broken_manifest_is_not_overwritten():
    store().put("shelf/manifest.json", json.dumps({"format": 2, "novelty": 1}).encode())
    with pytest.raises(Incompatible, match="store format 2"):
        write(b"new")
    store().put("shelf/manifest.json", b'{"format": 1, "gener')
    with pytest.raises(Corrupt, match="manifest"):
        write(b"new")


def test_scratch_keeps_the_last_sound_file_of_each_name():
    scratch = Scratch(store(), "shelf/", "work")
    scratch.put("block.npy", b"one")
    scratch.put("block.npy", b"two")
    assert (scratch.names(), scratch.get("block.npy")) == ({"block.npy"}, b"two")
    (item,) = store().scan("shelf/work/")
    store().put(item.key, b"tw")
    assert (scratch.get("block.npy"), scratch.names()) == (None, set())
