"""What every page shares.

session: this tab's state. bound: widgets that act. work: long answers, and the current rule.
widgets: users' text, errors, the rule in words, charts.
"""
