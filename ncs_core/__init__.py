"""Learn, show and question noncompensatory sorting (NCS) rules."""
