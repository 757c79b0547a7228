"""The sparse products that training spends its time in, with their gradients."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

COARSE_FROM = 500_000
"""Pairs. Products over so many wait for memory, and bfloat16 halves what they fetch."""


@dataclass(frozen=True)
class Pairs:
    """Distinct (row, column) positions of a matrix, sorted by row and then column."""

    rows: Tensor
    columns: Tensor
    shape: tuple[int, int]

    def for_training(self, values: Tensor) -> Tensor:
        """In the type that is quickest for gradient steps. Only x86 has a kernel for bfloat16."""
        is_coarse = (
            len(self.rows) >= COARSE_FROM
            and self.rows.device.type == "cpu"
            and torch.backends.cpu.get_cpu_capability().startswith("AVX")
        )
        return values.bfloat16() if is_coarse else values

    def matrix(self, values: Tensor) -> Tensor:
        """The CSR matrix with these values at the pairs."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            return torch.sparse_csr_tensor(
                *self._compressed, values, self.shape, check_invariants=False
            )

    def transposed_matrix(self, values: Tensor) -> Tensor:
        order, transposed = self._transposed
        return transposed.matrix(values.index_select(0, order))

    @cached_property
    def _compressed(self) -> tuple[Tensor, Tensor]:
        boundaries = torch.arange(self.shape[0] + 1, device=self.rows.device)
        return torch.searchsorted(self.rows, boundaries, out_int32=True), self.columns.int()

    @cached_property
    def _transposed(self) -> tuple[Tensor, "Pairs"]:
        columns, order = torch.sort(self.columns.int(), stable=True)
        return order.int(), Pairs(columns, self.rows.index_select(0, order), self.shape[::-1])


def product(matrix: Tensor, dense: Tensor) -> Tensor:
    """`matrix @ dense` for a CSR matrix and in its type, outside autograd."""
    dense = dense.detach().to(matrix.dtype)
    if dense.is_cuda:
        return matrix @ dense
    # The same sums, but this kernel prefetches rows and is several times faster on a CPU.
    return embedding_bag(
        matrix.col_indices(),
        dense,
        matrix.crow_indices(),
        mode="sum",
        per_sample_weights=matrix.values(),
        include_last_offset=True,
    )


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: Tensor, transposed: Tensor, dense: Tensor) -> Tensor:
        context.transposed = transposed
        return product(matrix, dense).to(dense.dtype)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, None, Tensor]:
        return None, None, product(context.transposed, gradient.contiguous())


def multiply(matrix: Tensor, transposed: Tensor, dense: Tensor) -> Tensor:
    """`matrix @ dense`, with a gradient for `dense`."""
    return _Product.apply(matrix, transposed, dense)


class _PairScores(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pairs: Pairs, left: Tensor, right: Tensor) -> Tensor:
        context.pairs = pairs
        context.save_for_backward(left, right)
        scores = pairs.matrix(left.new_zeros(len(pairs.rows)))
        return torch.sparse.sampled_addmm(scores, left, right.T, beta=0.0, out=scores).values()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        left, right = context.saved_tensors
        pairs, gradient = context.pairs, context.pairs.for_training(gradient.contiguous())
        return (
            None,
            product(pairs.matrix(gradient), right),
            product(pairs.transposed_matrix(gradient), left),
        )


def pair_scores(pairs: Pairs, left: Tensor, right: Tensor) -> Tensor:
    """`left[row] · right[column]` for each pair, without copying a vector per pair."""
    return _PairScores.apply(pairs, left, right)
