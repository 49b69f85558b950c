---
platforms:
  - name: real-board
    image: emulator
    arm64: debian-cuda
    board: orin-nano
    # Debian's source links to these, where upstream's bundles them.
    script: |
      DEBIAN_FRONTEND=noninteractive arm64 chroot /srv/board apt-get install --yes --no-install-recommends \
        libcpp-httplib0.18 libcpuinfo0 libfmt10 libgloo-cuda-0 libonnx1t64 libprotobuf32t64 libpthreadpool0 libsleef3
      # Emulated, the byte code of all of torch would take longer than the checks.
      printf '[install]\ncompile = false\n' >> /srv/board/etc/pip.conf
  - name: real-desk
    groups: [builders]
    keep_disk: true  # The copy, the tree and the ccache: hours of work.
    script: chown owner /mnt/work
verifier:
  options:
    r: fEP  # Show what passing tests print: the manifest and PyTorch's own account of its build.
