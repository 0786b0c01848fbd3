"""Input past each limit: what a client sends, and what a model or its tools produce."""
