"""ELMo (Peters et al. 2018) in torch, for the options and HDF5 weight files that its authors published.

The LSTMs start every sentence from a zero state. The original carries state from batch to batch, which makes
a sentence's vectors depend on what was read before it.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import torch
from torch import Tensor, nn

from clausewise.features.contrast import folded_tokens
from clausewise.papers.neural.encoders import Encoder
from clausewise.papers.neural.training import mirrored, token_mask

# Character numbers above the 256 bytes.
_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _FILL = range(256, 261)


def _parameter(dataset: h5py.Dataset) -> nn.Parameter:
    return nn.Parameter(torch.tensor(dataset[()], dtype=torch.float32))


def _linear(group: h5py.Group, name: str) -> nn.Linear:
    weight = _parameter(group[f"W_{name}"])
    layer = nn.Linear(*weight.shape)
    layer.weight, layer.bias = nn.Parameter(weight.T.contiguous()), _parameter(group[f"b_{name}"])
    return layer


class _CharacterCNN(nn.Module):
    """A word's vector from its characters: convolutions, highway layers and a projection."""

    def __init__(self, options: dict[str, Any], weights: h5py.File) -> None:
        super().__init__()
        table = nn.functional.pad(_parameter(weights["char_embed"]), (0, 0, 1, 0))
        self.table = nn.Embedding.from_pretrained(table, freeze=False, padding_idx=0)
        self.activation = {"relu": torch.relu, "tanh": torch.tanh}[options["activation"]]
        self.convolutions = nn.ModuleList()
        for index, (width, count) in enumerate(options["filters"]):
            convolution = nn.Conv1d(table.shape[1], count, width)
            kernel = _parameter(weights[f"CNN/W_cnn_{index}"])[0]  # (width, channels, count)
            convolution.weight = nn.Parameter(kernel.permute(2, 1, 0).contiguous())
            convolution.bias = _parameter(weights[f"CNN/b_cnn_{index}"])
            self.convolutions.append(convolution)
        highways = [weights[f"CNN_high_{index}"] for index in range(options["n_highway"])]
        self.gates = nn.ModuleList(_linear(group, "carry") for group in highways)
        self.transforms = nn.ModuleList(_linear(group, "transform") for group in highways)
        self.projection = _linear(weights["CNN_proj"], "proj")

    def forward(self, words: Tensor) -> Tensor:
        characters = self.table(words).transpose(1, 2)  # (words, channels, characters)
        x = self.activation(torch.cat([layer(characters).amax(dim=2) for layer in self.convolutions], dim=1))
        for gate, transform in zip(self.gates, self.transforms, strict=True):
            x = torch.lerp(x, transform(x).relu(), gate(x).sigmoid())
        return self.projection(x)


class _ClippedLSTM(nn.Module):
    """An LSTM with a projection, whose cell and output are clipped, which `nn.LSTM` cannot do."""

    def __init__(self, options: dict[str, Any], weights: h5py.Group) -> None:
        super().__init__()
        self.weight, self.bias, self.projection = (_parameter(weights[key]) for key in ("W_0", "B", "W_P_0"))
        self.cell_clip, self.output_clip = options["cell_clip"], options["proj_clip"]

    def forward(self, x: Tensor) -> Tensor:
        from_input, from_state = self.weight.split(x.shape[2])
        cell, state = (x.new_zeros(len(x), size) for size in self.projection.shape)
        outputs = []
        for step in (x @ from_input + self.bias).unbind(dim=1):
            i, j, f, o = (step + state @ from_state).chunk(4, dim=1)
            cell = (f + 1).sigmoid() * cell + i.sigmoid() * j.tanh()  # the file omits the forget bias of 1
            cell = cell.clamp(-self.cell_clip, self.cell_clip)
            state = ((o.sigmoid() * cell.tanh()) @ self.projection).clamp(-self.output_clip, self.output_clip)
            outputs.append(state)
        return torch.stack(outputs, dim=1)


class Elmo(Encoder):
    """A learnable mix of the token layer and the layers of a two-way language model, equal at first."""

    def __init__(self, options_file: Path, weights_file: Path) -> None:
        super().__init__()
        try:
            options = json.loads(options_file.read_bytes())
            lstm = options["lstm"]
            with h5py.File(weights_file) as weights:
                self.characters = _CharacterCNN(options["char_cnn"], weights)
                self.forward_stack, self.backward_stack = (
                    nn.ModuleList(
                        _ClippedLSTM(lstm, weights[f"RNN_{way}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"])
                        for layer in range(lstm["n_layers"])
                    )
                    for way in (0, 1)
                )
            self.word_width = options["char_cnn"]["max_characters_per_token"]
            self.skip = lstm["use_skip_connections"]
        except (KeyError, OSError, ValueError) as error:
            raise ValueError(
                f"{options_file.name} and {weights_file.name} are not the options and weights of one ELMo "
                f"model: {error}"
            ) from error
        self.size = 2 * self.characters.projection.out_features
        self.mix = nn.Parameter(torch.zeros(lstm["n_layers"] + 1))
        self.gamma = nn.Parameter(torch.ones(()))

    def _spell(self, characters: Sequence[int]) -> list[int]:
        word = [_WORD_START, *characters[: self.word_width - 2], _WORD_END]
        return [number + 1 for number in word + [_FILL] * (self.word_width - len(word))]  # 0 is padding

    def spell(self, words: Sequence[str]) -> Tensor:
        """Return a sentence as (words, characters) numbers."""
        spelt = [self._spell(word.encode(errors="ignore")) for word in words]
        return torch.tensor(spelt, dtype=torch.long).reshape(len(words), self.word_width)

    def prepare(self, texts: Sequence[str]) -> list[Tensor]:
        return [self.spell(folded_tokens(text)) for text in texts]

    def layers(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Return (layers, texts, tokens, size), zero on padding."""
        texts = torch.arange(len(inputs), device=inputs.device)
        wrapped = nn.functional.pad(inputs, (0, 0, 1, 1))
        wrapped[:, 0] = inputs.new_tensor(self._spell([_SENTENCE_START]))
        wrapped[texts, lengths + 1] = inputs.new_tensor(self._spell([_SENTENCE_END]))
        words, places = wrapped.flatten(0, 1).unique(dim=0, return_inverse=True)
        tokens = self.characters(words)[places].unflatten(0, wrapped.shape[:2])

        ahead = self._climb(self.forward_stack, tokens)
        behind = [
            mirrored(x, lengths + 2) for x in self._climb(self.backward_stack, mirrored(tokens, lengths + 2))
        ]
        layers = torch.cat([torch.stack(ahead), torch.stack(behind)], dim=3)
        return layers[:, :, 1:-1] * token_mask(inputs, lengths)[..., None]

    def _climb(self, stack: nn.ModuleList, tokens: Tensor) -> list[Tensor]:
        outputs = [tokens]
        for depth, lstm in enumerate(stack):
            output = lstm(outputs[-1])
            outputs.append(output + outputs[-1] if depth and self.skip else output)
        return outputs

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.gamma * torch.tensordot(self.mix.softmax(dim=0), self.layers(inputs, lengths), dims=1)
