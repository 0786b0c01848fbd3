"""A workspace of a given size, and what people do in it through each interface."""
