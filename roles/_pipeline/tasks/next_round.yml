---
- name: Assign the builders again
  ansible.builtin.import_tasks: assign.yml
  tags: ["{{ __pipeline_any_step }}"]

- name: Take another round
  ansible.builtin.include_tasks: round.yml
  when: __pipeline_round.jobs | length > 0
  tags: ["{{ __pipeline_any_step }}"]
