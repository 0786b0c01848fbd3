"""The limits, read from where the services get them, so that a new one cannot go untried."""

import math
import re

from harness.stack import BENCH

SOURCE = BENCH.parent / "crates/protocol/src/limit.rs"
LIMITS = {
    name: math.prod(int(factor) for factor in product.replace("KIB", "1024").split("*"))
    for name, product in re.findall(r"pub const (\w+): usize = (.+);", SOURCE.read_text())
}
