"""Two stand-ins for a GPU.

`compiled_for_host` has numba-cuda compile the real kernels to PTX, and then runs on this processor
the very code that it handed to NVIDIA's compiler. `simulator` runs their Python source.
"""

import ctypes
import re
from functools import cache
from types import SimpleNamespace

import numpy as np
from llvmlite import binding as llvm
from numba import cuda, types
from numba.core import cgutils
from numba.extending import NativeValue, overload, unbox

from ohio_lab.compiler.jit import OPTIONS, compiled_type, records
from ohio_lab.core.game import games
from ohio_lab.games.ohio.rules import habits

HOPPER = (9, 0)
PTX = []  # of each kernel compiled so far

# Every block has one thread, whose number is `thread`.
DEVICE_FUNCTIONS = """
@thread = global i32 0
define i32 @nvvm.read.ptx.sreg.tid.x() { %t = load i32, ptr @thread  ret i32 %t }
define i32 @nvvm.read.ptx.sreg.ntid.x() { ret i32 1 }
define i32 @nvvm.read.ptx.sreg.ctaid.x() { ret i32 0 }
"""


class Memory(np.ndarray):
    def copy_to_host(self):
        return np.array(self)

    @property
    def __cuda_array_interface__(self):
        return self.__array_interface__


def device_array(shape, dtype):
    """Fill it with junk, as a device would."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    return np.full(size, 0x55, np.uint8).view(dtype).reshape(shape).view(Memory)


def flat(argument):
    if isinstance(argument, tuple):
        return [word for part in argument for word in flat(part)]
    if isinstance(argument, np.ndarray):
        assert isinstance(argument, Memory), "a kernel was given host memory"
        head = [0, 0, argument.size, argument.itemsize, argument.ctypes.data]
        return [*head, *argument.shape, *argument.strides]
    return [argument]


@cache
def on_host(dispatcher):
    (kernel,) = dispatcher.overloads.values()
    module = llvm.parse_assembly(DEVICE_FUNCTIONS)
    for text in kernel.library.llvm_strs:
        text = re.sub(r"^target .*|^!nvvm.*", "", text, flags=re.MULTILINE)
        text = text.replace('@"llvm.nvvm.', '@"nvvm.').replace('@"__nv_', '@"')
        module.link_in(llvm.parse_assembly(text))
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0)
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    thread = ctypes.c_int32.from_address(engine.get_global_value_address("thread"))
    return engine, engine.get_function_address(kernel.entry_name), thread


def launcher(dispatcher, configuration):
    def launch(*arguments):
        (_, address, thread), words = on_host(dispatcher), flat(arguments)
        kernel = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(words))(address)
        for thread.value in reversed(range(configuration[0] * configuration[1])):
            kernel(*words)

    return launch


def compiled_for_host(patch):
    from numba.cuda import codegen, dispatcher

    device = SimpleNamespace(compute_capability=HOPPER)
    patch.setattr(dispatcher, "get_current_device", lambda: device)
    patch.setattr(codegen.CUDACodeLibrary, "_ensure_cc", lambda *_: HOPPER)
    patch.setattr(dispatcher._Kernel, "bind", lambda self: PTX.append(self.library.get_asm_str()))
    patch.setattr(dispatcher.CUDADispatcher, "__getitem__", launcher)
    patch.setattr(cuda, "is_available", lambda: True)
    patch.setattr(cuda, "device_array", device_array)
    patch.setattr(cuda, "to_device", lambda array: np.array(array).view(Memory))


def simulator(patch):
    """The simulator has no records and no addresses. The bots that it calls are the CPU's."""
    from numba.cuda.simulator import kernel, kernelapi

    from ohio_lab.compiler import gpu as launch
    from ohio_lab.engine import gpu

    def with_fields(array):
        return array.view(np.recarray) if array.dtype.names else array

    def new_counts():
        return records(habits.COUNTS)[0]

    on_the_stack = habits._new_counts  # the CPU's loop is compiled in this process too
    overload(new_counts, inline="always", jit_options=OPTIONS)(lambda: lambda: on_the_stack())
    local = kernelapi.FakeCUDALocal.array
    patch.setattr(kernelapi.FakeCUDALocal, "array", lambda *given: with_fields(local(*given)))
    patch.setattr(kernel, "FakeWithinKernelCUDAArray", lambda array: with_fields(array._ary))
    interface = property(lambda array: array._ary.__array_interface__)
    patch.setattr(kernel.FakeCUDAArray, "__cuda_array_interface__", interface, raising=False)
    patch.setattr(gpu, "record_maker", lambda dtype: lambda: records(dtype)[0])
    patch.setattr(habits, "_new_counts", new_counts)
    patch.setattr(launch, "compiled", lambda function, *_: cuda.jit(function))
    patch.setattr(launch, "THREADS_PER_BLOCK", 1)  # Python's += is not atomic
    for game in games().values():
        unbox(type(compiled_type(game.view)))(unbox_view)


def unbox_view(view_type, view, c):
    model, values = c.context.data_model_manager[view_type], []
    for name, kind in zip(model._fields, model._members, strict=True):
        assert isinstance(kind, types.Integer | types.Record)
        values.append(c.unbox(kind, c.pyapi.object_getattr_string(view, name)).value)
    return NativeValue(cgutils.make_anonymous_struct(c.builder, values))
