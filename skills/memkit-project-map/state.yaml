reads: [project, reference]
writes: [project]
types:
  component:
    class: project
    on_update: replace
    required: [role]
    fields:
      role: What it does, and what it talks to
      trade_offs: What it gives up, and for what
      debt: What is known to be wrong with it, and accepted
