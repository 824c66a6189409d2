"""Internal: a group's score sheets, from their files to a bot for each player."""
