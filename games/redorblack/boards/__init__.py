"""The pages behind Scores. Each has a form in colour, and one in plain text."""
