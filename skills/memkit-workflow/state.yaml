reads: [user, feedback, project, reference]
writes: [user]
types:
  workflow:
    class: user
    scope: project
    on_update: replace
    template: pattern.md.j2
    required: [steps]
    fields:
      when: When it is run, and what must be true first
      steps: One step for each time the field is given
