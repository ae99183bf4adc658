"""From transcripts to summaries, and from summaries to the queue of things that may be worth learning."""
