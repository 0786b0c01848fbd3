"""The shapes of plans that every engine runs.

A plan is a list of independent lanes. A lane is a list of stages, and each step in a stage
depends on every step in the stage before. A step is written as the seconds its model call takes.
"""

from dataclasses import dataclass

Lane = list[list[float]]
Shape = list[Lane]


@dataclass(frozen=True)
class Workload:
    shape: Shape
    plans: int = 1

    @property
    def steps(self) -> int:
        return self.plans * sum(len(stage) for lane in self.shape for stage in lane)

    @property
    def critical_path_ms(self) -> float:
        return 1000 * max(sum(map(max, lane)) for lane in self.shape)


def chain(steps: int) -> Shape:
    return [[[0.0]] * steps]


def fan(width: int) -> Shape:
    return [[[0.0], [0.0] * width, [0.0]]]


def side_by_side(steps: int, seconds: float = 0) -> Shape:
    return [[[seconds] * steps]]


WORKLOADS = {
    "chain": Workload(chain(100)),
    "fan": Workload(fan(200)),
    "many": Workload(fan(8), plans=100),
    "skew": Workload([[[1.0], [0.1], [0.1], [0.1]], [[0.1], [0.1], [0.1], [1.0]]]),
}
