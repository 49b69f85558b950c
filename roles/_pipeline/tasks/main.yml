---
# The steps, in order. One that fails records the cause and its host stays in the play, so that the others
# go on and the report is whole.
- name: Gather the facts and make the plan
  ansible.builtin.import_tasks: start.yml
  tags: ["{{ __pipeline_any_step }}"]

- name: Verify what is installed
  ansible.builtin.include_tasks: verify.yml
  when: edgeml_outcome.status == 'unchanged'
  tags: [verify]

- name: Get what needs no build
  ansible.builtin.include_tasks: get_wheels.yml
  when:
    - __pipeline_is_pending
    - edgeml_plan.environment.own | length > 0 or edgeml_plan.artifacts | selectattr('wheel') | list | length > 0
  tags: [store]

- name: Check that the install can succeed
  ansible.builtin.include_tasks: try_install.yml
  when:
    - __pipeline_is_pending
    # What an application requires decides what the later steps do, so they need this one too.
    - edgeml_plan.environment.has_application or ansible_run_tags is not subset(['prepare', 'build', 'store', 'install', 'facts', 'verify', 'report'])
  tags:
    - plan
    - >-
      {{ ansible_run_tags | select('in', ['prepare', 'build', 'store', 'install']) | reject('in', ansible_skip_tags)
         | first | default('plan') }}

- name: Provide the swap that was asked for
  ansible.builtin.include_tasks: prepare_swap.yml
  when: edgeml_outcome.cause is none and edgeml_plan.has_stated_swap
  tags: [prepare]

- name: Assign the builders
  ansible.builtin.import_tasks: assign.yml
  tags: ["{{ __pipeline_any_step }}"]

- name: Give a board the Python that a workstation will copy
  ansible.builtin.include_tasks: prepare_board.yml
  when: inventory_hostname in __pipeline_round.without_python and not ansible_check_mode
  tags: [prepare]

- name: Prepare the builder
  ansible.builtin.include_tasks: prepare_{{ 'workstation' if __pipeline_job.root else 'builder' }}.yml
  when: __pipeline_build_state == 'planned' and not (ansible_check_mode and __pipeline_job.root)
  tags: [prepare]

- name: Build
  ansible.builtin.include_tasks: build.yml
  when: __pipeline_build_state == 'planned' and not ansible_check_mode
  tags: [build]

- name: Store the build
  ansible.builtin.include_tasks: store.yml
  when: __pipeline_build_state in ['planned', 'finished'] and not ansible_check_mode
  tags: [store]

- name: Build what had to wait, or failed on its builder
  ansible.builtin.include_tasks: next_round.yml
  when: __pipeline_round.jobs | length > 0
  tags: ["{{ __pipeline_any_step }}"]

- name: Install and verify, canaries first
  ansible.builtin.include_tasks: rollout.yml
  vars: {__pipeline_is_first_wave: true}
  when: __pipeline_is_pending and not ansible_check_mode
  tags: [install]

- name: Report
  ansible.builtin.import_tasks: report.yml
  tags: ["{{ __pipeline_any_step }}"]
