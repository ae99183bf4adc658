reads: [project, reference]
writes: [project]
