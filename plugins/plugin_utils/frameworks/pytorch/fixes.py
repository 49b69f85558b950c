"""Changes that a release's source needs on some boards.

They are edits by pattern and not patches, so that one covers many releases.
"""

from collections.abc import Callable
from typing import NamedTuple

from ....module_utils.engine.schema import Edit
from ....module_utils.versions import series, within
from ..model import Span, Target
from .options import build_env, is_on, miscompiles_neon


class Fix(NamedTuple):
    name: str
    releases: Span
    applies: Callable[[Target], bool]
    files: list[str]
    find: str
    replace: str
    done: str
    required: bool = True


def _compiles_for(*architectures: str) -> Callable[[Target], bool]:
    return lambda target: any(series(architecture) in architectures for architecture in target.architectures)


def _lacks_device_apply(target: Target) -> bool:
    return within(target.cuda, highest="12.2")


def _lacks_only_tensorpipe(target: Target) -> bool:
    env = {"USE_TENSORPIPE": "1"} | build_env(target)
    return is_on(env, "USE_DISTRIBUTED") and not (is_on(env, "USE_TENSORPIPE") or target.as_first_released)


_DEVICE_APPLY = """
#include <tuple>
#include <utility>
template <class F, class T, std::size_t... I>
__host__ __device__ constexpr auto edgeml_apply(F&& f, T& t, std::index_sequence<I...>) {
  return f(std::get<I>(t)...);
}
template <class F, class T>
__host__ __device__ constexpr auto edgeml_apply(F&& f, T& t) {
  return edgeml_apply(f, t, std::make_index_sequence<std::tuple_size<T>::value>{});
}
"""

FIXES = (
    Fix(
        "halve the threads of a block, as these GPUs have too few registers for 1024",
        Span("1.2", "1.13"),
        _compiles_for("5.3", "6.2"),
        ["aten/src/ATen/cuda/CUDAContext.cpp"],
        find=r"^( *)(device_properties\[device_index\] = device_prop;)",
        replace=r"\1device_prop.maxThreadsPerBlock /= 2;\n\1\2",
        done=r"maxThreadsPerBlock ?/",
    ),
    Fix(
        "launch fixed-size kernels with 512 threads",
        Span("1.1", "1.13"),
        _compiles_for("5.3", "6.2"),
        ["aten/src/ATen/cuda/detail/KernelUtils.h", "aten/src/THCUNN/common.h"],
        find=r"CUDA_NUM_THREADS = 1024;",
        replace="CUDA_NUM_THREADS = 512;",
        done=r"CUDA_NUM_THREADS = 512;",
    ),
    Fix(
        "leave out the NEON code, which GCC 7 and 8 turn into wrong results",
        Span("1.7", "2.0"),
        miscompiles_neon,
        ["aten/src/ATen/cpu/vec256/vec256_float_neon.h", "aten/src/ATen/cpu/vec/vec256/vec256_float_neon.h"],
        find=r"^#if defined\(__aarch64__\)$",
        replace="#if defined(__aarch64__) && (defined(__clang__) || __GNUC__ > 8)",
        done=r"^#if defined\(__aarch64__\) && \(defined\(__clang__\)",
    ),
    Fix(
        "let extensions compile for Orin",
        Span("1.8", "2.0"),
        _compiles_for("8.7"),
        ["torch/utils/cpp_extension.py"],
        find=r"(supported_arches = \[[^\]]*'8\.6')",
        replace=r"\1, '8.7'",
        done=r"supported_arches = \[[^\]]*'8\.7'",
    ),
    Fix(
        "say that there is no RPC, as importing it without TensorPipe fails",
        Span("1.9", "2.8"),
        _lacks_only_tensorpipe,
        ["torch/distributed/rpc/__init__.py"],
        find=r'return hasattr\(torch\._C, "_rpc_init"\)',
        replace="return False  # built without TensorPipe",
        done=r"# built without TensorPipe",
        required=False,
    ),
    Fix(
        "stop cpuinfo from calling a CPU without SVE an error",
        Span("2.4", "2.7"),
        lambda target: target.machine == "aarch64",
        ["third_party/cpuinfo/src/arm/linux/aarch64-isa.c"],
        find=r'cpuinfo_log_error(\("prctl\(PR_SVE_GET_VL)',
        replace=r"cpuinfo_log_warning\1",
        done=r'cpuinfo_log_warning\("prctl\(PR_SVE_GET_VL',
        required=False,
    ),
    Fix(
        "replace std::apply, which this nvcc cannot call in a kernel",
        Span("2.11", "2.13"),
        _lacks_device_apply,
        ["aten/src/ATen/native/cuda/Loops.cuh"],
        find=r"(?s)\A(.*?#pragma once\n)(.*?)std::apply\(f, args\[i\]\)",
        replace=rf"\1{_DEVICE_APPLY}\2edgeml_apply(f, args[i])",
        done=r"edgeml_apply",
        required=False,
    ),
)


def edits(target: Target) -> list[Edit]:
    return [
        Edit(
            name=fix.name,
            files=fix.files,
            find=fix.find,
            replace=fix.replace,
            done=fix.done,
            required=fix.required,
        )
        for fix in FIXES
        if fix.releases.holds(target.release.version) and fix.applies(target)
    ]
