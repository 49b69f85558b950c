---
# A later round. The first is in main.yml, and has the same steps.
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
  tags: ["{{ __pipeline_any_step }}"]
