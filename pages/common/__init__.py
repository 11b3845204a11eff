"""What every page shares.

session: the open study, and saving an edit. work: long answers, and the current model.
widgets: users' text, errors, the rule in words, charts.
"""
