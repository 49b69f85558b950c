"""Where CUDA toolkits live, and where they keep their headers and libraries."""

from typing import List, Optional

from .host import Host
from .text import find, unique

_USUAL_HOMES = (
    "/usr/local/cuda*",
    "/opt/cuda*",
    "/opt/cuda/*.*",
    "/opt/nvidia/cuda*",
    "/opt/nvidia/hpc_sdk/*/*/cuda/*.*",
    "/Developer/NVIDIA/CUDA-*",
)
# Debian and Ubuntu spread one toolkit over /usr and these.
_PARTS_OF_USR = ("/usr/lib/cuda", "/usr/lib/nvidia-cuda-toolkit")


def default_places(host: Host) -> List[str]:
    """The ways in which a host names its default toolkit, the strongest first."""
    nvcc = host.which("nvcc")
    variables = map(host.environ.get, ("CUDA_HOME", "CUDA_PATH"))
    return unique(["/usr/local/cuda", *variables, nvcc and owner(host, nvcc), "/opt/cuda"])


def places(host: Host) -> List[str]:
    """Every path that may lead to a toolkit."""
    conda = [
        owner(host, nvcc)
        for prefix in host.conda_prefixes()
        for environment in (prefix, *filter(host.is_trusted, host.glob("envs/*", under=prefix)))
        for nvcc in host.glob("bin/nvcc", under=environment)
    ]
    return unique([*default_places(host), *host.glob(*_USUAL_HOMES), "/usr", *conda])


def home(host: Host, place: str) -> Optional[str]:
    """The real folder that a place leads to."""
    real = host.real(place)
    return "/usr" if real in _PARTS_OF_USR else real


def homes(host: Host) -> List[str]:
    return unique(home(host, place) for place in places(host))


def owner(host: Host, file: str) -> Optional[str]:
    """The home that a program or a header really lies in, past links and a script that wraps nvcc."""
    start = host.read(file, 4096)
    wrapped = start.startswith("#!") and find(r'^[ \t]*(?:exec +)?"?(/[^\s"]+/bin/nvcc)\b', start)
    folder = find(r"^(.+?)(?:/targets/[^/]+)?/(?:bin|include)/[^/]+$", host.real(wrapped or file) or "")
    return folder and home(host, folder)


def include_dirs(host: Host, prefix: str) -> List[str]:
    if prefix == "/usr":
        return host.glob("/usr/include", "/usr/include/*-linux-gnu", "/usr/lib/cuda/include")
    return host.glob("include", "targets/*/include", under=prefix)


def library_dirs(host: Host, prefix: str) -> List[str]:
    if prefix == "/usr":
        return host.glob("/usr/lib/*64*-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/lib/cuda/lib64")
    return host.glob("lib64", "lib", "targets/*/lib", under=prefix)
