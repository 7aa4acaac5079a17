"""What a rule's gain is divided by: its terms, and the chances that a reviewer refuses it or strikes one out.

The two chances are logistic models. Their coefficients are rounded from fits to model-labelled readings of
books for Banking77 and R52, which were learned from training texts.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from clausewise.rulebook.learning.kernels import Floats
from clausewise.rulebook.learning.shapes import VETO, Shape
from clausewise.rulebook.learning.standards import Standards

# A plain word costs 1.
_FORM = 0.5  # an alternative that is another form of a word in its group
_REFUSED = 5_000.0  # a rule that is sure to be refused
_POWER = 3.5  # on the chance of that, so that a sound rule is cheap
_STRUCK = 500.0  # a rule that would be accepted but for some alternatives
_STRAY = 50.0  # each of those
_LEAST_STRAY = 4.0  # the same, however little the review counts
_MOST_STRAYS = 2.0  # or a rule that would be refused anyway becomes a dump for unrelated terms
_BELONGS = 0.2  # the highest chance of being struck out at which a term may move into another group
_AMPLE_TEXTS = 8_000  # with fewer, every gain is smaller, and the review counts less


class Tariff(NamedTuple):
    """The settings for one kind of task. They were chosen on held-out training texts and by readings."""

    review: float  # the factor on the prices of being refused and struck
    alternative: float
    veto: float
    coverage: float  # nats for each text that would otherwise have no rule
    least_merit: float  # as a share of what it gains to get one text right
    penalty: float  # the factor on the L2 penalty


# Intents are labels of short texts that are named by several of the texts' words, as declined_transfer is.
_MANY_INTENTS = Tariff(review=2.2, alternative=1, veto=12, coverage=7, least_merit=0.004, penalty=3.5)
_FEW_INTENTS = Tariff(review=0.1, alternative=2, veto=6, coverage=3, least_merit=0.01, penalty=1)
# Elsewhere a review is hard to foresee, and weak words must add up, so most stay rules of their own.
_SHORT_TEXTS = Tariff(review=0.0015, alternative=3, veto=3, coverage=0, least_merit=0.02, penalty=1)
_LONG_TEXTS = Tariff(review=0.001, alternative=30, veto=12, coverage=0, least_merit=0.012, penalty=1)


def tariff_for(standards: Standards) -> Tariff:
    """Tell what kind of task this is."""
    if standards.has_long_texts:
        return _LONG_TEXTS
    if np.mean([stock.n_named for stock in standards.stocks]) <= 1.5:
        return _SHORT_TEXTS
    return _FEW_INTENTS if standards.has_few_labels else _MANY_INTENTS


class Prices:
    """The prices of rules that are held to these standards.

    `rule` prices a label's shape, `terms` only its terms, and `part` one more alternative or veto for it.
    """

    def __init__(self, standards: Standards) -> None:
        self.standards, self._stocks = standards, standards.stocks
        self._places = [{number: at for at, number in enumerate(x.numbers.tolist())} for x in self._stocks]
        self.tariff = tariff_for(standards)
        self._weight = self.tariff.review * min(standards.n_texts / _AMPLE_TEXTS, 1)
        # The more clues a text has, the likelier it is that some two of them mend it by luck.
        self.luck = float(np.sqrt(max(standards.n_clues / 10, 1)))
        self.rule, self.terms, self.part = cache(self._of_rule), cache(self._of_terms), cache(self._of_part)
        self.says, self.has_subject = cache(self._find_says), cache(self._has_subject)
        self._chances, self._strays = cache(self._find_chances), cache(self._find_strays)

    def _known(self, label: int, parts: Iterable[int]) -> list[int]:
        """Give the places in a label's stock of those parts that it has."""
        return [self._places[label][part] for part in parts if part in self._places[label]]

    def _find_says(self, label: int, shape: Shape) -> Floats:
        """Give the most that a rule's terms say, in the columns of `Stock.says`."""
        return self._stocks[label].says[self._known(label, sum(shape.groups, ()))].max(axis=0, initial=0)

    def _odds(self, label: int, said: Floats, hits: Any, support: Any) -> Any:
        """Give the log-odds that rules are refused, if no alternative is a stray."""
        in_name, share = said[..., :-1], (hits + 0.5) / (self.standards.n_own[label] + 1)
        apart = (in_name[..., None, :] * self._stocks[label].rivals_lack).max(axis=-1).min(axis=-1)
        wording = 0.55 * (1 - in_name).sum(axis=-1) - 1.1 * apart - 2.6 * said[..., -1]
        return 3.3 + wording - 0.35 * np.log(share) - 2.8 * hits / (support + 1)

    def _beside(
        self, label: int, known: list[int], places: Any, meets: Any = True
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """Give the chance that terms are struck out beside those `known`, and mark the forms of those.

        `meets` can say which of the known each term stands beside.
        """
        stock = self._stocks[label]
        is_form = (stock.forms[places, None] == stock.forms[known]).any(axis=1, where=meets)
        if not known:
            return np.full(len(is_form), 0.3), is_form
        alike = (stock.senses[places] @ stock.senses[known].T).max(axis=1, where=meets, initial=-1)
        unequal = np.abs(np.log(stock.prices[places] / stock.prices[known].min()))
        by_itself = 1.1 * stock.precisions[places] - 1.5 * stock.roles[places] - 0.2
        return expit(by_itself + 0.7 * unequal - 3.5 * alike - 2.5 * is_form), is_form

    def _find_strays(self, label: int, group: tuple[int, ...]) -> float:
        """Add up that chance for each term of a group, beside the cheaper ones."""
        prices = self._stocks[label].prices
        places = sorted(self._known(label, group), key=lambda at: (prices[at], at))
        return float(self._beside(label, places, places, np.tri(len(places), k=-1, dtype=bool))[0][1:].sum())

    def _find_chances(self, label: int, shape: Shape) -> tuple[float, float]:
        """Give `_odds` for one rule, and how many of its alternatives are expected to be struck out."""
        strays = sum(self._strays(label, group) for group in shape.groups if len(group) > 1)
        record = self.standards.record(label, self.standards.parts.matches(shape))
        return float(self._odds(label, self.says(label, shape), *record)), strays

    def _review(self, odds: Any, strays: Any) -> Any:
        refused = expit(odds + 1.2 * np.maximum(strays - 0.8, 0))  # a reviewer strikes out two at most
        struck = expit(-odds) * -np.expm1(-strays)
        review = _REFUSED * refused**_POWER + _STRUCK * struck + _STRAY * strays
        return self._weight * review + _LEAST_STRAY * strays + _REFUSED * np.maximum(strays - _MOST_STRAYS, 0)

    def refusal(self, label: int, said: Floats, hits: Floats, support: Floats) -> Floats:
        """Price the chance that rules are refused, from what each `says` and from its record."""
        return self._review(self._odds(label, said, hits, support), 0)

    def _of_terms(self, label: int, shape: Shape) -> float:
        prices = self._stocks[label].prices
        heads = sum(min(prices[self._known(label, group)], default=2.0) for group in shape.groups)
        words = heads + sum(len(group) - 1 for group in shape.groups)
        return words * (self.luck if len(shape.groups) > 1 else 1) + self.tariff.veto * len(shape.vetoes)

    def _of_rule(self, label: int, shape: Shape) -> float:
        return self.terms(label, shape) + float(self._review(*self._chances(label, shape)))

    def joining(self, label: int, shape: Shape, slot: int, places: Any) -> tuple[Floats, NDArray[np.bool_]]:
        """Price the terms at some places as one more alternative in a slot, and mark the group's forms."""
        odds, strays = self._chances(label, shape)
        chances, is_form = self._beside(label, self._known(label, shape.groups[slot]), places)
        review = self._review(odds, strays + np.append(chances, 0))
        return np.where(is_form, _FORM, self.tariff.alternative) + review[:-1] - review[-1], is_form

    def _of_part(self, label: int, shape: Shape, slot: int, part: int) -> float:
        if slot == VETO:
            return self.tariff.veto
        places = self._known(label, [part])
        return float(self.joining(label, shape, slot, places)[0][0]) if places else 1.0

    def form(self, label: int, group: tuple[int, ...]) -> tuple[int, ...]:
        """Give what groups share if their first terms are forms of one word."""
        return tuple(self._stocks[label].forms[self._known(label, group[:1])].tolist())

    def belong_together(self, label: int, one: tuple[int, ...], other: tuple[int, ...], alone: bool) -> bool:
        """Tell whether two groups read well as one."""
        places = self._known(label, other)
        chances, is_form = self._beside(label, self._known(label, one), places)
        if len(places) < len(other):
            return False
        if is_form.all():
            return True
        return not (alone and self.standards.has_long_texts) and bool(chances.max() < _BELONGS)

    def _has_subject(self, label: int, shape: Shape, but: int | None = None) -> bool:
        """Tell whether a rule says what a text is about, outside the slot `but`."""
        heads = [group[0] for slot, group in enumerate(shape.groups) if slot != but]
        return len(self._stocks) > 2 and not self._stocks[label].vague[self._known(label, heads)].all()
