"""What sets each kind of round apart at the table: its words, and what it shows."""
