"""Encoders, which give each token a vector: a table of words, or a Hugging Face transformer."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn

from clausewise._utils.extras import Unavailable
from clausewise.features.contrast import folded_tokens
from clausewise.papers.neural.pretrained import Pretrained
from clausewise.papers.neural.training import token_mask


class Encoder(nn.Module):
    """`prepare` makes one tensor per text; `forward(inputs, lengths)` gives (texts, tokens, size)."""

    size: int

    def prepare(self, texts: Sequence[str]) -> list[Tensor]:
        raise NotImplementedError


class WordTable(Encoder):
    """One vector per word. Padding and unknown words share row 0, which stays zero."""

    def __init__(self, words: Sequence[str], size: int) -> None:
        super().__init__()
        self.size = size
        self.rows = {word: row for row, word in enumerate(words, start=1)}
        self.table = nn.Embedding(len(words) + 1, size, padding_idx=0)
        self.table.weight.data[1:].uniform_(-0.25, 0.25)

    @classmethod
    def for_texts(cls, texts: Sequence[str], vectors: KeyedVectors | int) -> "WordTable":
        """Cover the words of `vectors` and of the training texts. A number asks for random vectors."""
        words = {word for text in texts for word in folded_tokens(text)}
        if isinstance(vectors, int):
            return cls(sorted(words), vectors)
        encoder = cls(
            [*vectors.index_to_key, *sorted(words - set(vectors.key_to_index))], vectors.vector_size
        )
        encoder.table.weight.data[1 : len(vectors) + 1] = torch.tensor(vectors.vectors)
        return encoder

    def extend(self, vectors: KeyedVectors, n_words: int) -> None:
        """Add those of the embedding's commonest words that the table lacks."""
        if new := [word for word in vectors.index_to_key[:n_words] if word not in self.rows]:
            self.rows |= {word: row for row, word in enumerate(new, start=len(self.rows) + 1)}
            weight = torch.cat([self.table.weight.data, self.table.weight.new_tensor(vectors[new])])
            self.table = nn.Embedding.from_pretrained(weight, padding_idx=0)

    def prepare(self, texts: Sequence[str]) -> list[Tensor]:
        # No token spans a space, and LIME's texts have the same few pieces over and over.
        rows_of = cache(lambda piece: [self.rows.get(word, 0) for word in folded_tokens(piece)])
        rows = [[row for piece in text.split(" ") for row in rows_of(piece)] for text in texts]
        flat = torch.from_numpy(np.fromiter(chain.from_iterable(rows), np.int64))
        return list(flat.split([len(text) for text in rows])) if rows else []

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.table(inputs)


class TransformerEncoder(Encoder):
    """The last layer of a BERT-like model, for every word piece. Each instance has weights of its own."""

    def __init__(self, pretrained: Pretrained, max_tokens: int = 512) -> None:
        from clausewise.data.huggingface import load_encoder, token_limit  # transformers is slow to import

        super().__init__()
        try:
            with pretrained.location() as location:
                self.model, self.tokenizer = load_encoder(location)
        except FileNotFoundError as error:
            raise Unavailable(
                f"the encoder {pretrained.name!r} could not be loaded: give the name of a Hugging Face model "
                "that can be downloaded, or a folder that holds one"
            ) from error
        self.size = self.model.config.get_text_config().hidden_size
        self.max_tokens = min(max_tokens, token_limit(self.model, self.tokenizer))
        with torch.no_grad():
            first = self.model(torch.tensor([[1, 2], [1, 3]])).last_hidden_state[:, 0]
        # In a decoder such as GPT-2, a token's vector does not depend on the tokens after it.
        self.causal = torch.allclose(first[0], first[1], rtol=0, atol=1e-6)

    def prepare(self, texts: Sequence[str]) -> list[Tensor]:
        from clausewise.data.huggingface import token_ids

        pieces = token_ids(self.tokenizer, texts, self.max_tokens)
        return [torch.tensor(text, dtype=torch.long) for text in pieces]

    def summary(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Return the vector of a token that sees the whole text: [CLS], or a decoder's last token."""
        vectors = self(inputs, lengths)
        return vectors[torch.arange(len(vectors)), lengths - 1] if self.causal else vectors[:, 0]

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        return self.model(inputs, attention_mask=token_mask(inputs, lengths)).last_hidden_state

    def layers(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        """Return the embeddings and then the output of each layer."""
        mask = token_mask(inputs, lengths)
        return self.model(inputs, attention_mask=mask, output_hidden_states=True).hidden_states
