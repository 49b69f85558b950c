---
minor_changes:
  - A build's pip, setuptools, wheel, NumPy, CMake and ninja have an upper limit for each Python, so that a later release
    does not change it. ``<framework>_build_requirements`` can ask for more.
  - Where a builder has no ccache 4, as on JetPack 4 and 5 or without root, the control node brings conda-forge's for the
    build alone, so that CUDA files are cached too. ``bootstrap_channel`` names a mirror. A build goes on without it.
bugfixes:
  - A build's virtual environment no longer keeps the old setuptools of the system's venv module.
  - pytorch role - the CUDA files of releases up to 1.10 go through ccache.
  - pytorch role - with ``USE_TENSORPIPE=0``, releases 1.9 to 2.8 no longer give a wheel that cannot be imported.
  - Builds and checks raise a stack limit of under 8 MB, under which the compiler crashed on a Xavier NX with JetPack 4.6.
  - The time left counts the CUDA files that are still to come as slower than the others. It was about three times too low.
