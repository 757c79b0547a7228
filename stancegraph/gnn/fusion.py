"""WLGCN with graphs between users (the WLGCN paper, sections 4.4 and 4.5)."""

import torch
from scipy.sparse import csr_array
from torch import Tensor

from stancegraph.gnn.wlgcn import WLGCN, Adjacency, mean_of_layers, normalised_adjacency


class Projection(torch.nn.Module):
    """Linear layers on the outer product of a user's two embeddings, which is never formed.

    Each unit of the first layer has a weight matrix of rank one, `a bᵀ`. Its value for `x ⊗ y` is
    then `(a·x)(b·y)`. The biases extend both embeddings by a 1, so that the product keeps their
    signs, and the layers start by passing `y` on unchanged.
    """

    def __init__(self, size: int, device: torch.device) -> None:
        super().__init__()
        self.of_main, self.of_side, self.out = (
            torch.nn.utils.skip_init(torch.nn.Linear, size, size, device=device) for _ in range(3)
        )
        for layer in (self.of_main, self.of_side, self.out):
            torch.nn.init.eye_(layer.weight)
            torch.nn.init.zeros_(layer.bias)
        torch.nn.init.zeros_(self.of_main.weight)
        torch.nn.init.ones_(self.of_main.bias)

    def forward(self, main: Tensor, side: Tensor) -> Tensor:
        return self.out(self.of_main(main) * self.of_side(side))


class FusedWLGCN(WLGCN):
    """The users' free vectors are smoothed over each further graph too, and then averaged."""

    def __init__(
        self,
        shape: tuple[int, int],
        size: int,
        layer_count: int,
        generator: torch.Generator,
        graphs: list[csr_array],
        projects: bool,
    ) -> None:
        super().__init__(shape, size, layer_count, generator)
        device = generator.device
        self.graphs = [normalised_adjacency(csr_array(g + g.T), device, True)[0] for g in graphs]
        self.projections = torch.nn.ModuleList(Projection(size, device) for _ in graphs if projects)

    def smoothed(
        self, adjacency: Adjacency, users: Tensor, hashtags: Tensor
    ) -> tuple[Tensor, Tensor]:
        main, hashtags = super().smoothed(adjacency, users, hashtags)
        total = main
        for number, graph in enumerate(self.graphs):
            (side,) = mean_of_layers([graph], self.layer_count, users)
            total = total + (self.projections[number](main, side) if self.projections else side)
        return total / (len(self.graphs) + 1), hashtags
