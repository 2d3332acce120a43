import json
import socket
import sys

import pytest
import torch
from safetensors.torch import load_file

from core.errors import InvalidInput
from infra.news.pretrained import load_text_model
from tests.support.news import write_tiny_bert


@pytest.fixture
def folder(tmp_path):
    return write_tiny_bert(tmp_path / "bert")


def test_a_folder_is_remembered_by_its_full_path(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    language = load_text_model("bert")
    ids, present = language.tokenize(["Mayor backs tax reform", "Mayor " * 99], 6)
    assert language.name == str(folder.resolve())
    assert present.sum(1).tolist() == [4, 6]
    assert language(ids, present).shape == (2, 6, language.width)


def test_pickled_weights_are_not_read(folder):
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        load_text_model(str(folder))


def test_a_models_own_code_is_not_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (folder / "config.json").write_text(json.dumps(own))
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        load_text_model(str(folder))
    assert not (folder / "ran").exists()


def test_no_kernel_is_fetched_from_the_hub(folder):
    assert not load_text_model(str(folder)).train().network.use_kernels


def test_a_folder_without_a_tokenizer_is_refused(folder):
    for file in folder.glob("token*"):
        file.unlink()
    with pytest.raises(InvalidInput, match="cannot be loaded"):
        load_text_model(str(folder))


def test_a_missing_folder_or_package_says_what_to_do(folder, monkeypatch):
    with pytest.raises(InvalidInput, match="no such folder"):
        load_text_model(str(folder / "absent"))
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InvalidInput, match="make install"):
        load_text_model(str(folder))


def test_a_hub_that_cannot_be_reached_is_reported(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", url)
        with pytest.raises(InvalidInput, match=r"(?s)'nobody/nothing' cannot be loaded.*give a folder"):
            load_text_model("nobody/nothing")
