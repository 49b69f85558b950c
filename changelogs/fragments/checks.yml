---
breaking_changes:
  - >-
    On a Jetson, a wheel with only a desktop's machine code, such as ``sm_80`` on an Orin, passes only once one of its
    kernels has run there. ``cuda_architectures`` with only such code is a blocker, unless the host already has that build.
    Add the board's own architecture, or put ``unsupported_gpu_arch`` in ``edgeml_ignore_blockers``.
  - >-
    A virtual environment with ``onnxruntime-gpu`` fails verification if that cannot use the GPU. To accept it on the CPU, put
    ``onnxruntime_on_cpu`` in ``edgeml_ignore_blockers``.
  - >-
    The facts no longer run the Python, ``nvcc`` or ``protoc`` of a conda installation that another user can change, which gave
    that user the login's rights. To use one, set ``CONDA_PREFIX`` in the play's ``environment``.
minor_changes:
  - >-
    The checks of PyTorch and TensorFlow now compare a convolution, an inverse, an FFT, half precision and a backward pass
    with NumPy, so a wheel that cannot call cuDNN, cuSOLVER or cuFFT fails. Each of these libraries loads in a process of its own.
  - PyTorch's checks run attention, QNNPACK, the profiler and Gloo where the plan turned them on.
  - >-
    ``make gpu-check`` runs the facts, a CUDA kernel and PyTorch's checks on this machine's GPU, with no Ansible or network.
