"""A device that computes on the CPU, but whose tensors, like a GPU's, mix with no others and are no arrays.

It shows that data is placed rightly. It says nothing of CUDA's own kernels, memory or speed.
"""

from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _DummyBackendModule, _setup_privateuseone_for_python_backend

DEVICE = "remote:0"
aten = torch.ops.aten
_TAKE_HOST_INDICES = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}


class _Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @torch.inference_mode(False)
    def __new__(cls, held):
        remote = torch.Tensor._make_wrapper_subclass(
            cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=DEVICE
        )
        remote.held = held
        return remote

    def tolist(self):
        return self.cpu().tolist()

    def untyped_storage(self):
        return self.held.untyped_storage()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})


def _run(operation, args, kwargs):
    if operation.overloadpacket is aten.to:  # inference mode leaves it whole, and it may or may not copy
        with _Operations():
            return operation.decompose(*args, **kwargs)
    tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, torch.Tensor)]
    remote = any(isinstance(tensor, _Remote) for tensor in tensors)
    arrives = torch.device(kwargs["device"]).type == "remote" if kwargs.get("device") else remote
    if not remote and not arrives:
        return operation(*args, **kwargs)
    if remote and operation is not aten.copy_.default:
        indices = args[1] if operation.overloadpacket in _TAKE_HOST_INDICES else ()
        for tensor in tensors:
            if not isinstance(tensor, _Remote) and tensor.dim() and not any(tensor is i for i in indices):
                raise RuntimeError(f"{operation} was given tensors on two devices")
    held_args, held_kwargs = tree_map_only(_Remote, lambda tensor: tensor.held, (args, kwargs))
    result = operation(*held_args, **held_kwargs | ({"device": "cpu"} if "device" in kwargs else {}))
    if not arrives:
        return result
    return return_and_correct_aliasing(operation, args, kwargs, tree_map_only(torch.Tensor, _Remote, result))


class _Operations(TorchDispatchMode):
    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        return _run(operation, args, kwargs or {})


class _Constructors(TorchFunctionMode):
    """These two place their result without passing the dispatcher."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if function in (torch.tensor, torch.as_tensor) and (device := kwargs.pop("device", None)):
            return function(*args, **kwargs).to(device)
        return function(*args, **kwargs)


class _Backend(_DummyBackendModule):
    """Its random numbers are the CPU's."""

    _initialized = True

    def get_rng_state(self, device=None):
        return torch.get_rng_state()

    def set_rng_state(self, state, device=None):
        torch.set_rng_state(state)

    def get_amp_supported_dtype(self):
        return [torch.half]

    def device(self, index):
        return nullcontext()


def _with_the_device(work):
    _setup_privateuseone_for_python_backend("remote", _Backend())
    with _Constructors(), _Operations(), torch.autograd.set_multithreading_enabled(False):
        return work(DEVICE)


def with_second_device(work):
    """`work(device)`, in a process of its own, because torch cannot forget a device."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_the_device, work).result()
