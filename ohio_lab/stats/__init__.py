"""Internal: from sums to intervals, and from tables to words and charts."""
