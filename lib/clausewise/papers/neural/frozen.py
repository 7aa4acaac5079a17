"""The outputs of a frozen encoder, computed once and shared by every fit on the machine."""

import hashlib
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from clausewise._utils.files import cache_dir, replacing
from clausewise.papers.neural.encoders import Encoder
from clausewise.papers.neural.training import pad, sorted_batches

_TOKENS_PER_FILE = 8192
_REMEMBERED_TOKENS = 300_000  # about 1 GB for BERT


def frozen_outputs(encoder: Encoder, texts: Sequence[Tensor]) -> list[Tensor]:
    """Return the (tokens, size) vectors of each prepared text, from the cache where they are in it."""
    weights = hashlib.sha256()
    for name, weight in encoder.state_dict().items():
        if "pooler" not in name:  # unused, and random where a checkpoint has none
            weights.update(weight.cpu().contiguous().numpy())
    pieces = list(sorted_batches(texts, _TOKENS_PER_FILE))
    outputs: dict[int, Tensor] = {}
    # Fits that run side by side share the work: each first takes the pieces that no other has begun.
    for wait in (False, True):
        for rows in pieces:
            if rows[0] in outputs:
                continue
            piece = [texts[row] for row in rows]
            lengths = [len(text) for text in piece]
            key = weights.copy()
            key.update(repr(lengths).encode() + torch.cat(piece).numpy().tobytes())
            path = cache_dir("encoded") / f"{key.hexdigest()}.safetensors"
            with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=-1 if wait else 0):
                try:
                    vectors = load_file(path)["vectors"]
                except (FileNotFoundError, SafetensorError):
                    vectors = _encode(encoder, piece)
                    with replacing(path) as scratch:
                        save_file({"vectors": vectors}, scratch)
                outputs.update(zip(rows, vectors.split(lengths), strict=True))
    return [outputs[row] for row in range(len(texts))]


class FrozenEncoder(Encoder):
    """Gives a frozen encoder's outputs as the prepared texts, and remembers the latest.

    The networks that share one are audited on the same perturbations, which are then encoded once.
    """

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.size, self.encoder = encoder.size, encoder
        self._known: OrderedDict[str, Tensor] = OrderedDict()
        self._n_tokens = 0

    def prepare(self, texts: Sequence[str]) -> list[Tensor]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            prepared = self.encoder.prepare(new)
            vectors = _encode(self.encoder, prepared)
            self._known.update(zip(new, vectors.split([len(text) for text in prepared]), strict=True))
            self._n_tokens += len(vectors)
        outputs = [self._known[text] for text in texts]
        while self._n_tokens > _REMEMBERED_TOKENS:
            self._n_tokens -= len(self._known.popitem(last=False)[1])
        return outputs

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return inputs


@torch.no_grad()
def _encode(encoder: Encoder, texts: Sequence[Tensor]) -> Tensor:
    encoder.eval()
    outputs: dict[int, Tensor] = {}
    for rows in sorted_batches(texts):
        outputs.update(zip(rows, encoder(*pad([texts[row] for row in rows], encoder)).cpu(), strict=True))
    return torch.cat([outputs[row][: len(text)] for row, text in enumerate(texts)])
