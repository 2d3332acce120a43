import threading

import pytest
import torch

from core.device import backing_off, on_each_core


def fitting(limit, tried):
    def attempt(size):
        tried.append(size)
        if size > limit:
            raise torch.OutOfMemoryError
        return size

    return attempt


def test_the_size_is_halved_until_it_fits():
    tried = []
    assert backing_off(fitting(20, tried), 64) == 16
    assert tried == [64, 32, 16]


def test_it_gives_up_at_the_least_size():
    tried = []
    with pytest.raises(torch.OutOfMemoryError):
        backing_off(fitting(2, tried), 16, least=6)
    assert tried == [16, 8, 6]


def test_each_core_takes_an_item_and_torch_is_left_as_it_was():
    both = threading.Barrier(2, timeout=30)

    def work(item):
        both.wait()
        return item, torch.get_num_threads()

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        assert list(on_each_core(work, "abcd")) == [(item, 1) for item in "abcd"]
        later = []
        thread = threading.Thread(target=lambda: later.append(torch.get_num_threads()))
        thread.start()
        thread.join()
        assert later == [2]
    finally:
        torch.set_num_threads(before)
