"""What schemathesis needs to get past "not found": things that exist, and hooks that name them."""
