"""Small vision transformers, written in the ways that students and libraries write them."""

import torch
from torch import nn
from torch.nn import functional

from convscope.zoo.transformer import VisionTransformer

WIDTH, HEADS = 16, 2
"""There are 16 patches too, so no size alone says which axis holds the tokens."""


class Written(nn.Module):
    """Patches by reshaping, einsum, scaled queries, a learned bias and a class token at the end."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Linear(49, WIDTH)
        self.token = nn.Parameter(torch.randn(1, 1, WIDTH))
        self.bias = nn.Parameter(torch.randn(1, HEADS, 17, 17))
        self.norm = nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.head = nn.Linear(WIDTH, 10)

    def forward(self, x):
        x = ((x - 0.5) / 0.5).reshape(-1, 4, 7, 4, 7).permute(0, 1, 3, 2, 4).reshape(-1, 16, 49)
        x = torch.cat([self.embed(x), self.token.expand(len(x), -1, -1)], 1)
        q, k, v = (t.view(-1, 17, HEADS, 8) for t in self.qkv(self.norm(x)).chunk(3, -1))
        scores = torch.einsum("b i h d, b j h d -> b h i j", q / 8**0.5, k) + self.bias
        self.weights = [scores.softmax(3)]
        mixed = torch.einsum("bhij,bjhd->bihd", self.weights[0], v).flatten(2)
        return self.head((x + mixed)[:, -1])


class Fused(nn.Module):
    """`scaled_dot_product_attention` with a mask, on a grid that is not square."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Conv2d(1, WIDTH, (14, 7), (14, 7))
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.head = nn.Linear(WIDTH, 10)

    def forward(self, x):
        x = self.embed(x).flatten(2).mT
        q, k, v = self.qkv(x).view(-1, 8, 3, HEADS, 8).permute(2, 0, 3, 1, 4)
        mask = ~torch.eye(8, dtype=torch.bool)
        self.given = (q, k, mask)
        mixed = functional.scaled_dot_product_attention(q, k, v, mask, scale=2.0)
        return self.head(mixed.transpose(1, 2).flatten(2).mean(1))

    @property
    def weights(self):
        q, k, mask = self.given
        return [functional.scaled_dot_product_attention(q, k, torch.eye(8), mask, scale=2.0)]


class Encoder(nn.Module):
    """Torch's own encoder, on patches from `unfold`."""

    def __init__(self, batch_first=True):
        super().__init__()
        self.batch_first = batch_first
        self.embed = nn.Linear(49, WIDTH)
        self.places = nn.Parameter(torch.randn(16, WIDTH))
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, 24, batch_first=batch_first)
        self.encoder = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        self.head = nn.Linear(WIDTH, 10)

    def forward(self, x):
        x = self.embed(functional.unfold(x, 7, stride=7).transpose(1, 2)) + self.places
        self.tokens = x if self.batch_first else x.transpose(0, 1)
        return self.head(self.encoder(self.tokens).mean(int(self.batch_first)))

    @property
    def weights(self):
        x, found = self.tokens, []
        for layer in self.encoder.layers:
            found.append(layer.self_attn(x, x, x, average_attn_weights=False)[1])
            x = layer(x)
        return found


class Ours(VisionTransformer):
    def __init__(self):
        super().__init__(64, WIDTH, 3, HEADS)
        self.head = nn.Linear(WIDTH, 10)
        nn.init.normal_(self.class_token)
        nn.init.normal_(self.positions)

    def forward(self, picture):
        self.picture = picture
        return super().forward(picture)

    @property
    def weights(self):
        """By torch's own attention, given the same parameters."""
        x = self.patches(self.picture).flatten(2).mT
        x, found = torch.cat([self.class_token, x], 1) + self.positions, []
        for block in self.blocks:
            theirs = nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)
            theirs.in_proj_weight, theirs.in_proj_bias = block.attn.qkv.weight, block.attn.qkv.bias
            found.append(theirs(*[block.norm1(x)] * 3, average_attn_weights=False)[1])
            x = block(x)
        return found


# Each with its input's shape, and the first patch, rows and columns of its tokens.
ALL = {
    "ours": (Ours, (3, 64, 64), (1, 4, 4)),
    "written": (Written, (1, 28, 28), (0, 4, 4)),
    "fused": (Fused, (1, 28, 28), (0, 2, 4)),
    "encoder": (Encoder, (1, 28, 28), (0, 4, 4)),
    "tokens first": (lambda: Encoder(batch_first=False), (1, 28, 28), (0, 4, 4)),
}


def made(name):
    build, shape, _grid = ALL[name]
    torch.manual_seed(0)
    module = build().eval()
    for part in module.modules():
        if isinstance(part, nn.LayerNorm):
            nn.init.normal_(part.weight, 1, 0.3)
            nn.init.normal_(part.bias, 0, 0.3)
    return module, torch.rand(1, *shape)
