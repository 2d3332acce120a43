import pytest
import torch

from core.news.config import NewsConfig
from core.news.titles import TitleEncoder, Titles
from tests.support.news import SMALL_MODEL, logs, new_language

CONFIG = NewsConfig.parse(SMALL_MODEL)


def cramp(language, most):
    tried = []

    def allocate(_, arguments):
        tried.append(len(arguments[0]))
        if tried[-1] > most:
            raise torch.OutOfMemoryError

    language.register_forward_pre_hook(allocate)
    return tried


def test_titles_read_in_smaller_batches_have_the_same_vectors():
    language, titles, reports = new_language(), logs()[0].titles[:150], []
    roomy = Titles(titles, language, CONFIG)
    encoder = TitleEncoder(CONFIG).to(roomy.reduction.centre.device)
    tried = cramp(language, 10)
    cramped = Titles(titles, language, CONFIG, roomy.reduction, lambda *report: reports.append(report))
    assert max(tried) > 10
    assert reports[-1] == ("Reading titles", 150, 150)
    torch.testing.assert_close(cramped.all_vectors(encoder), roomy.all_vectors(encoder), atol=5e-3, rtol=0)
    fitted = Titles(titles, language, CONFIG).reduction
    torch.testing.assert_close(fitted.centre, roomy.reduction.centre, atol=1e-3, rtol=0)


def test_with_no_room_for_one_title_it_fails():
    language = new_language()
    tried = cramp(language, 0)
    with pytest.raises(torch.OutOfMemoryError):
        Titles(logs()[0].titles[:9], language, CONFIG)
    assert tried[-1] == 1
