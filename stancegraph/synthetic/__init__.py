"""A made-up collection of any size, for the demo, the tests and the benchmarks."""

from stancegraph.synthetic.generator import Generated, generate

__all__ = ["Generated", "generate"]
