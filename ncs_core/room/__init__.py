"""What the participants' votes add up to."""
