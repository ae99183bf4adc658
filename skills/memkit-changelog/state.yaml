reads: [user, feedback, project, reference]
writes: []
