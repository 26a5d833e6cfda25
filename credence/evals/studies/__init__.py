"""Studies of what compression does to doubt, on any back end."""
