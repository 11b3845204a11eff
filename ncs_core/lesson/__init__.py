"""The logic of the lesson: the introductory example worked by hand, its clauses in words, and checked exercises."""
