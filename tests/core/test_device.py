import threading

import pytest
import torch

from core.device import backing_off, batch_size, on_each_core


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


@pytest.mark.parametrize(
    ("device", "free", "cached", "size"),
    [("cpu", 0, 0, 7), ("cuda", 0, 0, 2), ("cuda", 350, 0, 3), ("cuda", 350, 200, 5), ("cuda", 10**9, 0, 50)],
)
def test_a_batch_fills_the_memory_that_is_free_or_only_cached(monkeypatch, device, free, cached, size):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (free, 10**10))
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda _: 1000)
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda _: 1000 + cached)
    assert batch_size(torch.device(device), 100, on_cpu=7, least=2, most=50) == size
