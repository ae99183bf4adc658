reads: [user, feedback]
writes: [user]
types:
  principle:
    class: user
    on_update: supersede
    template: principle.md.j2
    required: [reason, failure, question]
    fields:
      reason: Why the user holds work to this
      failure: The failure that taught it
      question: A question to test any work against
