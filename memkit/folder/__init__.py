"""Files, git, projects, and the records that the memory folder's files hold."""
