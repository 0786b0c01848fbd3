"""What the benchmarks of scripts/bench share: a stack, its client, and its accounts."""
