"""Answers as English sentences, shared by the app, the command and the report.

These modules import the answers' types only to annotate, so that any value may offer its own words.
"""
