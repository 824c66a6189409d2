"""A display as HTML, with the style and the script that any page needs to show it."""
