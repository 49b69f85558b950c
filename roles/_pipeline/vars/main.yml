---
# The host-concern roles load their defaults only when they run, and the plan comes before them.
__pipeline_request:
  python: "{{ edgeml_python }}"
  image: "{{ edgeml_image }}"
  jobs: "{{ edgeml_jobs }}"
  pip_packages: "{{ edgeml_pip_packages }}"
  keep_build: "{{ edgeml_keep_build }}"
  ignore_blockers: "{{ edgeml_ignore_blockers }}"
  install: "{{ edgeml_install }}"
  groups: "{{ group_names }}"
  prefix: "{{ edgeml_prefix }}"
  build_dir: "{{ edgeml_build_dir }}"
  become: "{{ _edgeml_become }}"
  workstation:
    folder: "{{ edgeml_workstation_dir }}"
    mirror: "{{ edgeml_cross_mirror }}"
    nvcc: "{{ edgeml_cross_nvcc }}"
  cuda_home: "{{ cuda_home | default('auto') }}"
  cuda_architectures: "{{ cuda_architectures | default('auto') }}"
  compiler_name: "{{ compiler_name | default('auto') }}"
  protobuf_version: "{{ protobuf_version | default('auto') }}"
  swapfile_size: "{{ swapfile_size | default('auto') }}"
  swapfile_path: "{{ _edgeml_swapfile }}"
  swapfile_state: "{{ swapfile_state | default('present') }}"
  damaged_wheels: "{{ __pipeline_own.damaged | default([]) }}"
  power_build_mode: "{{ power_build_mode | default(none) }}"
__pipeline_plan_arguments: "{{ __pipeline_request | combine(_pipeline_framework.request, __pipeline_read.request) }}"

# A tag that the run selects, if it selects any step. `always` would also run under the user's unrelated tags.
__pipeline_any_step: >-
  {{ (ansible_run_tags | select('in', ['plan', 'verify', 'prepare', 'build', 'store', 'install', 'report']) | list
      + ['facts']) | reject('in', ansible_skip_tags) | first | default('any_step') }}

__pipeline_is_pending: "{{ edgeml_outcome.status == 'pending' and edgeml_plan.is_target }}"
__pipeline_job: "{{ __pipeline_round.jobs[inventory_hostname] }}"
__pipeline_build_state: >-
  {{ edgeml_outcome.builds[-1].state if inventory_hostname in __pipeline_round.jobs and not edgeml_outcome.cause else '' }}
__pipeline_root: >-
  {{ __pipeline_job.root | combine({'toolchain': {'python': __pipeline_boards_python}}, recursive=true) }}
__pipeline_boards_python: >-
  {{ __pipeline_job.root.toolchain.python or hostvars[__pipeline_job.root.board]._bootstrap_python.path }}
__pipeline_prepared: "{{ __pipeline_copy.settings if __pipeline_job.root else {'python': _bootstrap_python.path} }}"
__pipeline_current: "{{ ansible_facts.edgeml.installed.environments[edgeml_plan.framework] | default({}) }}"

__pipeline_user: "{{ edgeml_user | default('auto', true) | string | trim }}"
# The module leaves root for that user itself: become_user would need pipelining or setfacl.
__pipeline_verifies_as_another: "{{ __pipeline_user | lower not in ['auto', ''] and _edgeml_become }}"
__pipeline_requires_gpu: "{{ ansible_facts.edgeml | edgeml.jetson._requires_gpu(edgeml_require_gpu) }}"
__pipeline_has_passed: "{{ 'failed' not in __pipeline_verified.checks | map(attribute='result') }}"
