"""A tiny random BERT, a small click log, and models trained on them once for all tests."""

import uuid
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from core.formats.mind import read_mind
from core.news.config import NewsConfig
from core.news.desk import Desk
from core.news.model import NewsModel
from core.news.train import train_news
from core.progress import unreported
from core.samples.clicks import ClickLogConfig, sample_click_logs, write_click_logs
from infra.catalogue.catalogue import open_catalogue
from infra.news.pretrained import load_text_model
from infra.queue.long_job import Run
from tasks.news.snapshots import publish_model

SMALL_LOG = ClickLogConfig(
    impressions=1500, readers=120, days=3, stories_a_day=120, archive_days=3, taste=0.8
)
SMALL_MODEL = {"user": {"width": 32, "heads": 4, "query_width": 16}, "batch_size": 32, "epochs": 2}


def write_tiny_bert(folder: Path, seed: int = 0) -> Path:
    """It knows the sample headlines' words, and takes a few milliseconds to run."""
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    split = pre_tokenizers.Whitespace()
    words = sorted({word for title in logs()[0].titles for word, _ in split.pre_tokenize_str(title)})
    tokenizer = Tokenizer(models.WordLevel({w: n for n, w in enumerate(["[PAD]", "[UNK]", *words])}, "[UNK]"))
    tokenizer.pre_tokenizer = split
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    sizes = {"hidden_size": 48, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 48}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        bert = BertModel(BertConfig(vocab_size=len(words) + 2, **sizes))
    bert.embeddings.word_embeddings.weight.data *= 10  # words should matter more than their places
    bert.save_pretrained(folder)
    return folder


@cache
def logs():
    """The training log and the test log."""
    return [
        read_mind(files["news.tsv"], files["behaviors.tsv"])
        for files in sample_click_logs(SMALL_LOG).values()
    ]


def new_language(seed=0):
    with TemporaryDirectory() as folder:
        return load_text_model(str(write_tiny_bert(Path(folder), seed)))


language = cache(new_language)


@cache
def trained(model="nrms-trend"):
    return train_news(logs()[0], language(), NewsConfig.parse(SMALL_MODEL | {"model": model}))


def new_desk(model="nrms-trend"):
    """A copy that a test may change."""
    desk = trained(model).desk
    return Desk.from_bytes(desk.model, desk.to_bytes())


def write_inputs(folder: Path):
    """The tiny BERT in `bert`, and the two logs in `train` and `test`."""
    write_tiny_bert(folder / "bert")
    write_click_logs(folder, SMALL_LOG)
    return folder


def publish(bert: Path, model="nrms-trend", progress=unreported, catalogue="default"):
    """Serve a model that is already trained, as a training's last step does."""
    desk = new_desk(model)
    desk.model = NewsModel.from_bytes(desk.model.to_bytes())
    desk.model.text_model = str(bert)
    run = Run(uuid.uuid4().hex, open_catalogue(catalogue), progress)
    return publish_model(run, replace(trained(model), desk=desk), language())
