"""Ratings as clauses, and the oracle that answers every exact question about them."""
