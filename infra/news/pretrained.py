"""Loading a pretrained text model, from Hugging Face by name or from a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from core.errors import InvalidInput
from core.news.titles import LanguageModel


class _Transformer(LanguageModel):
    def __init__(self, name: str, tokenizer: Any, network: Any) -> None:
        super().__init__()
        self.name, self.width = name, network.config.hidden_size
        self.tokenizer = tokenizer
        self.network = network.get_encoder() if network.config.is_encoder_decoder else network
        tokenizer.padding_side = "right"
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token

    def tokenize(self, titles: Sequence[str], length: int) -> tuple[Tensor, Tensor]:
        tokens = self.tokenizer(list(titles), padding="max_length", truncation=True, max_length=length)
        return torch.tensor(tokens["input_ids"]), torch.tensor(tokens["attention_mask"], dtype=torch.bool)

    def forward(self, ids: Tensor, present: Tensor) -> Tensor:
        states: Tensor = self.network(input_ids=ids, attention_mask=present.long()).last_hidden_state
        return states


def load_text_model(name: str, tuned_weights: bytes | None = None) -> LanguageModel:
    """Load safetensors weights only, and run none of the model's own code."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        name = str(folder.resolve())  # the news model keeps this name, and is served from anywhere
    elif name.startswith((".", "~")) or folder.is_absolute():
        raise InvalidInput(f"the text model {name!r} cannot be loaded: no such folder")
    try:
        import transformers
    except ImportError:
        raise InvalidInput(
            "news needs the transformers package: run `make install`, or `pip install '.[news]'`"
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        try:
            language = _load(name, local=True)  # what was downloaded once needs no network
        except Exception:
            if folder.is_dir():
                raise
            _check_reachable(name)
            language = _load(name, local=False)
    except Exception as error:  # transformers, its tokenizers and the hub share no base error
        cause = next(iter(str(error).strip().splitlines()), type(error).__name__)
        raise InvalidInput(
            f"the text model {name!r} cannot be loaded: {cause}\nCheck the name and the connection to Hugging"
            " Face, or give a folder that holds config.json, model.safetensors and the tokenizer's files."
        ) from None
    if tuned_weights is not None:
        language.load_weights(tuned_weights)
    return language.eval()


def _check_reachable(name: str) -> None:
    """One request, where a download would retry for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=10)


def _load(name: str, *, local: bool) -> LanguageModel:
    from transformers import AutoModel, AutoTokenizer

    safely = {"trust_remote_code": False, "local_files_only": local}
    # Kernels are compiled code, which transformers would fetch from the hub for the device in use.
    network = AutoModel.from_pretrained(name, use_safetensors=True, use_kernels=False, **safely).float()
    tokenizer = AutoTokenizer.from_pretrained(name, **safely)
    if len(tokenizer) <= len(tokenizer.all_special_tokens):  # what transformers builds from no files at all
        raise OSError("the tokenizer's files are missing")
    language = _Transformer(name, tokenizer, network)
    with torch.no_grad():
        language(*language.tokenize(["News"], 8))  # fail here if it is not a model of text
    return language
