"""Internal: keeping score, and a group's score sheets from their files to a bot for each player.

A file becomes `grids` of text. `headings` and `layouts` find the rounds written in each, `games`
groups them, and `cells`, `rounds` and `scores` say what happened and whether it can have. `reading`
runs those steps, and the `ledger` lists every row that they did not count.
"""
