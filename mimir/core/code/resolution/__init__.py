"""Decides which definition each name in the code means. docs/code-graph.md gives the rules.

The client reads one file at a time: `reader` and `captured` reduce it to declarations and uses, written as
`expressions`. The server joins the files: `project` finds declarations, `evaluator` follows expressions
through them, `guesses` and `inheritance` add what that leaves open, and `links` gives a file's edges.
"""
