"""The mock model that every engine calls."""
