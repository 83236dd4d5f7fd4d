"""The rule as PyTorch sees it. src/forecast/rule.cpp evaluates the same network."""

from pathlib import Path

import numpy as np
import torch
from rows import shape
from torch import Tensor, nn

SKIPPED = 3.5  # A recent error above this marks a predictor that does not apply.


def squashed(x: Tensor) -> Tensor:
    """Keeps order, and so quantiles, and tames wild values."""
    return 3 * torch.asinh(x / 3)


def stretched(x: Tensor) -> Tensor:
    return 3 * torch.sinh(x.clamp(-40, 40) / 3)


class Rule(nn.Module):
    def __init__(self, mean: Tensor, deviation: Tensor, width: int = 320, depth: int = 2, dropout: float = 0.1) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("scale", 1 / deviation)
        self.first = nn.Linear(shape().features, width)
        self.middle = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        # A score for each predictor; a multiple of each kind of record; a shift; and the gaps between quantiles.
        self.sizes = [shape().predictors, shape().blocks, 1, len(shape().knots) - 1]
        self.last = nn.Linear(width, sum(self.sizes))
        self.dropout = dropout
        gaps = torch.special.ndtri(torch.tensor(shape().knots)).diff() * 1.2
        with torch.no_grad():
            self.last.weight *= 0.05
            self.last.bias.copy_(
                torch.cat([torch.zeros(self.sizes[0]), torch.tensor([0, -1, -1, -0.5, -0.3, 0, 0]), gaps.log()])
            )

    def forward(self, rows: Tensor) -> Tensor:
        return self.weigh(rows)[0]

    def weigh(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """The quantiles at the knots, in spreads from the centre, and the logarithms of the predictors' weights."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            hidden = self.first((rows - self.mean) * self.scale).relu()
            if self.training:
                # One mask for each 32 rows is as good as one for each, and far quicker to draw.
                mask = (torch.rand(len(rows) // 32, 1, hidden.shape[1]) > self.dropout) / (1 - self.dropout)
                hidden = (hidden.view(len(mask), 32, -1) * mask.to(hidden.dtype)).view_as(hidden)
            for layer in self.middle:
                hidden = hidden + layer(hidden).relu()
        scores, multiples, shift, gaps = self.last(hidden.float()).split(self.sizes, 1)
        blocks = rows[:, : shape().blocks * shape().predictors].view(len(rows), shape().blocks, -1)
        values = blocks[:, 0]
        # The value and the bias count by their sizes.
        records = torch.cat([values.abs()[:, None] / 8, blocks[:, 1:-1], blocks[:, -1:].abs() / 2], 1)
        scores = scores + 2 * (multiples[:, :, None] * records).sum(1) - 1e4 * (blocks[:, 1] > SKIPPED)
        log_weights = scores.log_softmax(1)
        median = stretched((log_weights.exp() * values).sum(1, keepdim=True) + shift / 2)
        below, above = gaps.clamp(-12, 9).exp().chunk(2, 1)
        return torch.cat([median - below.flip(1).cumsum(1).flip(1), median, median + above.cumsum(1)], 1), log_weights

    def save(self, path: Path) -> None:
        """Little-endian: the inputs' means and scales, then for each layer its two sizes, its biases, a scale for each
        output, and its weights by input as signed bytes."""
        with path.open("wb") as file:
            file.write(np.array([shape().features, len(self.middle) + 2], "<i4").tobytes())
            file.write(torch.cat([self.mean, self.scale]).numpy().astype("<f4").tobytes())
            for layer in [self.first, *self.middle, self.last]:
                weights = layer.weight.detach()
                scales = weights.abs().amax(1).clamp_min(1e-9) / 127
                file.write(np.array(weights.T.shape, "<i4").tobytes())
                file.write(torch.cat([layer.bias.detach(), scales]).numpy().astype("<f4").tobytes())
                file.write((weights.T / scales).round().numpy().astype("i1").tobytes())
