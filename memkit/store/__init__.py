"""The cache and the journal. All of memkit's SQL is here, and what it returns is records."""
