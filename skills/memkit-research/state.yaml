reads: [project, reference]
writes: [reference]
types:
  research:
    class: reference
    folder: research
    on_update: append
    required: [question]
    fields:
      question: What was to be found out
      tried: An option, and what came of it
      ruled_out: An option's name, a colon, and why not
      open: What is still unknown
