"""The rule as a card: a row for each criterion, and a column for each category."""
