reads: [user, feedback, project, reference]
writes: [user, feedback, project, reference]
types:
  decision:
    class: project
    on_update: supersede
    template: decision.md.j2
    fields:
      context: What forced a choice
      decision: What was chosen
      alternatives: What was passed over, and why
      consequences: What follows from it
  correction:
    class: feedback
    template: correction.md.j2
    fields:
      mistake: What the agent did
      instead: What to do in its place
  preference:
    class: user
    template: preference.md.j2
    fields:
      exceptions: Where it does not hold
  pattern:
    class: user
    template: pattern.md.j2
    fields:
      when: The situation
      steps: One step for each time the field is given
  domain:
    class: reference
    folder: domain
    template: domain.md.j2
    fields:
      source: Where the fact can be checked
