"""The server that brings a table, a scorecard and advice to everyone's phone."""
