from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from safetensors.torch import load

from benchmarks.news import encode_every_slot
from core.errors import InvalidInput
from core.news import epochs, train
from core.news.config import PAPER, NewsConfig
from core.news.epochs import Examples, encode_once, text_steps
from core.news.evaluate import Measures, evaluate_news
from core.news.log import DAY
from core.news.model import NewsModel
from core.news.personal import choose_setting
from core.news.titles import Titles
from core.news.train import train_news
from tests.support.news import SMALL_MODEL, language, logs, new_language, trained

QUICK = NewsConfig.parse(SMALL_MODEL | {"model": "nrms-reg", "epochs": 1})


@cache
def evaluated(model, personal=None):
    return evaluate_news(trained(model).desk, logs()[1], language(), personal)


def short_log():
    return logs()[0].part(900, 1500)


def test_the_default_beats_nrms_on_both_counts_on_later_days():
    ours, nrms = evaluated("nrms-trend"), evaluated("nrms")
    assert ours.auc >= nrms.auc + 0.05
    assert ours.jacsim20 <= nrms.jacsim20 / 2


def test_the_yardstick_is_the_nrms_that_anyone_can_train():
    assert trained().report.nrms_validation == trained("nrms").report.validation


def test_personal_trades_accuracy_for_individuality():
    accurate, default, individual = (evaluated("nrms-trend", setting) for setting in (0, None, 1))
    assert accurate.auc > default.auc > individual.auc > 0.52
    assert accurate.jacsim20 > default.jacsim20 >= individual.jacsim20 * 0.9


def test_table_4_has_no_trend_and_nrms_has_no_table():
    paper = evaluated("nrms-reg")
    assert paper.table4["both"].auc == paper.auc
    assert paper.table4["general"].jacsim20 > paper.table4["specialised"].jacsim20
    assert evaluated("nrms-trend").table4["both"].auc < evaluated("nrms-trend", 0).auc - 0.03
    assert evaluated("nrms").table4 == {}


def test_validation_is_the_last_24_hours():
    times = logs()[0].times
    assert trained("nrms").report.validation_impressions == (times > times[-1] - DAY).sum()
    with pytest.raises(InvalidInput, match="no impression before the last 24 hours"):
        train_news(logs()[0].part(0, 50), language(), QUICK)


def test_evaluating_the_training_log_does_not_see_its_stored_trends():
    desk, log = trained().desk, logs()[0].part(0, 200)
    before = desk.model.to_bytes()
    forgetful = replace(desk, model=NewsModel.from_bytes(before))
    forgetful.model.log_trends = NewsModel(desk.model.config, "", 1).log_trends
    assert evaluate_news(desk, log, language()) == evaluate_news(forgetful, log, language())
    assert desk.model.to_bytes() == before


def test_evaluation_reads_only_new_titles_and_measures_the_same():
    def measured(desk):
        reports = []
        result = evaluate_news(desk, logs()[1], language(), None, lambda *report: reports.append(report))
        return result.auc, next(total for stage, _, total in reports if stage == "Reading titles")

    desk = trained().desk
    (auc, read), (expected, every) = map(measured, (desk, replace(desk, stories=desk.stories.only([]))))
    assert read < 0.7 * every
    assert auc == pytest.approx(expected, abs=1e-3)


def test_unlabelled_impressions_are_ranked_and_one_class_ones_counted():
    log = logs()[1].part(0, 5)
    log = replace(log, labelled=np.arange(5) > 0, clicked=log.clicked & (log.impression_of_slot > 2))
    result = evaluate_news(trained().desk, log, language())
    [(id, ranked)] = result.rankings
    assert (result.unlabelled, result.one_class, id) == (1, 2, log.impression_ids[0])
    assert sorted(ranked) == sorted(log.story_ids[story] for story in log.part(0, 1).shown)


def test_encoding_each_title_once_trains_as_encoding_every_slot_does():
    log, config = logs()[0].part(0, 96), QUICK.model_copy(update={"dropout": 0.0})
    titles, examples = Titles(log.titles, language(), config), Examples(log, 50, language_device())

    def losses(encode):
        torch.manual_seed(0)
        model = NewsModel(config, "", language().width).to(language_device())
        return torch.stack(
            list(text_steps(model, titles, examples, torch.optim.Adam(model.parameters()), None, encode))
        )

    torch.testing.assert_close(losses(encode_once), losses(encode_every_slot))


def language_device():
    return next(language().parameters()).device


def test_the_papers_settings_fine_tune_and_new_titles_need_the_tuned_weights():
    tuned = new_language()
    config = NewsConfig.parse(PAPER | SMALL_MODEL | {"epochs": 1, "language_learning_rate": 0.02})
    result = train_news(short_log(), tuned, config)
    model, stories, reloaded = (
        NewsModel.from_bytes(result.desk.model.to_bytes()),
        result.desk.stories,
        new_language(),
    )
    with pytest.raises(InvalidInput, match="not the one that the news model was trained with"):
        model.story_vectors(["A title"], reloaded)
    reloaded.load_weights(result.tuned_weights)
    np.testing.assert_allclose(
        model.story_vectors(stories.titles[:9], reloaded), stories.vectors[:9], atol=5e-3
    )
    assert trained().tuned_weights is None


def test_a_log_with_no_histories_and_an_empty_title_still_trains():
    log = short_log()
    log = replace(log, titles=["", *log.titles[1:]])
    log = replace(log, histories=[np.array([], np.intp)], readers=np.zeros(len(log), np.intp))
    report = train_news(log, language(), QUICK.model_copy(update={"model": "nrms-trend"})).report
    assert (report.nrms_validation.auc, report.validation.jacsim20) == (0.5, None)
    assert report.validation.auc > 0.53


def test_a_device_short_of_memory_gets_smaller_batches(monkeypatch):
    def cramped(model, *rest):
        if model.config.batch_size > 16:
            raise torch.OutOfMemoryError
        return text_steps(model, *rest)

    monkeypatch.setattr(train, "text_steps", cramped)
    assert train_news(short_log(), language(), QUICK).desk.model.config.batch_size == 16


def test_fine_tuning_that_runs_out_of_memory_starts_again_from_the_pretrained_weights(monkeypatch):
    def cramped(model, *rest):
        for step, loss in enumerate(text_steps(model, *rest)):
            if step == 2 and model.config.batch_size > 32:
                raise torch.OutOfMemoryError
            yield loss

    def tuned(batch_size):
        config = QUICK.model_copy(update={"fine_tune": True, "batch_size": batch_size})
        result = train_news(logs()[0].part(750, 1500), new_language(), config)
        assert result.desk.model.config.batch_size == 32
        return load(result.tuned_weights)

    monkeypatch.setattr(train, "text_steps", cramped)
    torch.testing.assert_close(tuned(64), tuned(32), atol=2e-6, rtol=0)


@pytest.mark.parametrize(
    ("most_steps", "fine_tune", "size"), [(400, False, 32), (6, False, 250), (6, True, 32)]
)
def test_a_long_log_gets_larger_batches_that_hold_every_impression_once(
    most_steps, fine_tune, size, monkeypatch
):
    monkeypatch.setattr(epochs, "_MOST_STEPS", most_steps)
    examples = Examples(logs()[0], 50, torch.device("cpu"))
    config = examples.suited(QUICK.model_copy(update={"fine_tune": fine_tune}))
    assert (config.batch_size, config.learning_rate) == (size, pytest.approx(1e-3 * (size / 32) ** 0.5))
    batches = examples.batches(size)
    assert sorted(torch.cat(batches).tolist()) == list(range(1500))
    assert len(examples.readers[batches[0]].unique()) < size / 2


@pytest.mark.parametrize(
    ("figures", "chosen"),
    [
        ([(0.75, 0.9), (0.72, 0.05), (0.70, 0.005), (0.68, 0.004), (0.67, 0.004)], 3),
        ([(0.72, 0.6), (0.70, 0.018), (0.69, 0.009), (0.67, 0.008), (0.62, 0.007)], 3),
        ([(0.75, 0.9), (0.70, 0.04), (0.65, 0.01), (0.59, 0.01)], 2),
        ([(0.58, 0.9), (0.57, 0.9), (0.55, 0.9)], 0),
    ],
)
def test_the_setting_is_the_least_personal_with_room_on_both_counts(figures, chosen):
    def measures(auc, jacsim20):
        return Measures(auc=auc, jacsim20=jacsim20, mrr=None, ndcg5=None, ndcg10=None)

    assert choose_setting([measures(*each) for each in figures], measures(0.55, 0.11)) == chosen
