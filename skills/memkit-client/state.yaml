reads: [project, reference]
writes: [reference]
types:
  requirement:
    class: reference
    scope: client
    on_update: supersede
    required: [area]
    fields:
      area: stack, constraint or tone
      source: Who or what asks for it
