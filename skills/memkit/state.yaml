reads: [user, feedback, project, reference]
writes: [user, feedback, project, reference]
