"""The learning rules of the fuzzy machine, compiled. A step costs what the text's own features do.

A clause forbids features, and has a counter for each: the feature is forbidden while its counter is above 0.
The clause's output is max(0, L - forbidden features that the text has), and it fires if that is above 0.

                     counter of a feature that the text        weight
    rule             lacks          has
    Type Ia          +step          -release                   +1
    Type Ib          -forget        -forget
    Type II          unchanged      +block                     -1, down to 1

A rule moves the counters of all features that the text lacks alike. So a counter is kept as
`stored[feature] - threshold`, and only the threshold and the text's own features are written.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clausewise._utils.compiling import cached_njit
from clausewise.tsetlin import lanes
from clausewise.tsetlin.intrinsics import load_shared, prefetch
from clausewise.tsetlin.randomness import below, mix

TEAM = 32  # clauses, one in each lane
NOISE = 8192  # windows of the table of draws
UNIT = 2**15  # draws for a team's lanes are uniform below this
AHEAD = 4  # texts; shuffled ones from a large corpus are not in the cache, so they are fetched early

Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Bits = NDArray[np.uint32]

entry_point = cached_njit(nogil=True, _nrt=False, no_cfunc_wrapper=True)


class Rules(NamedTuple):
    """The settings that the feedback reads."""

    fuzziness: int
    vote_limit: int
    step: int
    release: int
    forget: int
    block: int
    drop: float
    sampling: float  # the chance of seeing a text that the team does not need to see


class Team(NamedTuple):
    """32 clauses that learn one class together. Those in even lanes vote for it."""

    stored: Shorts  # (features, lanes)
    thresholds: Shorts
    weights: Shorts
    signs: Shorts  # 1, -1, 1, ...
    unsettled: NDArray[np.bool_]  # (texts,) those whose vote fell short when they were last seen


@entry_point
def choose_texts(
    team: Team, goals: Floats, repeats: Floats, sampling: float, seed: np.uint64, order: Ints
) -> int:
    """Fill `order` with one epoch's rows, shuffled, and return their number.

    They are the texts of the class, the unsettled ones and a sample of the rest. A row comes `repeats` times
    on average.
    """
    size = 0
    for row in range(goals.size):
        draw = mix(seed, row)
        if goals[row] > -1 or team.unsettled[row] or below(draw, UNIT) < sampling * UNIT:
            for _ in range(int(repeats[row] + np.int64(draw & np.uint64(UNIT - 1)) / UNIT)):
                place = below(mix(draw, size), size + 1)
                order[size] = order[place]
                order[place] = row
                size += 1
    return size


@entry_point
def learn(
    team: Team, indptr: Longs, indices: Ints, goals: Floats, order: Ints, rules: Rules, noise: Shorts,
    seed: np.uint64, stop: Longs,
) -> None:  # fmt: skip
    """Give the team feedback on the rows of a CSR matrix in `order`. A goal is a share of the vote limit."""
    stored, zero, one = team.stored, lanes.fill(0), lanes.fill(1)
    thresholds, weights = lanes.load(team.thresholds, 0), lanes.load(team.weights, 0)
    signs = lanes.load(team.signs, 0)
    draws = lanes.load(noise, below(mix(seed, order.size), NOISE))
    awake = lanes.greater(draws, lanes.fill(int(rules.drop * UNIT) - 1))
    for step in range(order.size):
        if load_shared(stop, 0):
            break
        if step + 2 * AHEAD < order.size:
            soon, later = order[step + AHEAD], order[step + 2 * AHEAD]
            prefetch(indptr, later)
            prefetch(goals, later)
            for place in range(indptr[soon], indptr[soon + 1] + 15, 16):  # a cache line at a time
                prefetch(indices, place)
        row = np.uint64(order[step])
        first, last = np.uint64(indptr[row]), np.uint64(indptr[row + np.uint64(1)])
        violations = zero
        for at in range(first, last):
            counters = lanes.load(stored, TEAM * indices[at])
            violations = lanes.count(violations, lanes.greater(counters, thresholds))
        outputs = lanes.maximum(lanes.subtract(lanes.fill(rules.fuzziness), violations), zero)
        outputs = lanes.keep(outputs, awake)
        vote = min(
            max(lanes.dot(lanes.multiply(outputs, signs), weights), -rules.vote_limit), rules.vote_limit
        )
        error = goals[row] * np.float64(rules.vote_limit) - vote
        team.unsettled[row] = error != 0
        if error == 0:
            continue

        chance = lanes.fill(int(abs(error) * (UNIT - 1) / (2 * rules.vote_limit)))
        picked = lanes.keep(lanes.greater(chance, lanes.load(noise, below(mix(seed, step), NOISE))), awake)
        helps = lanes.greater(signs, zero) if error > 0 else lanes.greater(zero, signs)
        fires = lanes.greater(outputs, zero)
        type_i, type_ii = lanes.keep(picked, helps), lanes.keep(lanes.clear(picked, helps), fires)
        type_ia, type_ib = lanes.keep(type_i, fires), lanes.clear(type_i, fires)

        thresholds = lanes.subtract(thresholds, lanes.keep(lanes.fill(rules.step), type_ia))
        thresholds = lanes.add(thresholds, lanes.keep(lanes.fill(rules.forget), type_ib))
        weights = lanes.maximum(lanes.add(lanes.subtract(weights, type_ia), type_ii), one)
        change = lanes.subtract(
            lanes.keep(lanes.fill(rules.block), type_ii),
            lanes.keep(lanes.fill(rules.step + rules.release), type_ia),
        )
        if lanes.to_bits(lanes.greater(change, zero)) or lanes.to_bits(type_ia):
            for at in range(first, last):
                place = TEAM * indices[at]
                lanes.store(stored, place, lanes.add(lanes.load(stored, place), change))
    lanes.store(team.thresholds, 0, thresholds)
    lanes.store(team.weights, 0, weights)


@entry_point
def train(
    team: Team, indptr: Longs, indices: Ints, goals: Floats, repeats: Floats, order: Ints, rules: Rules,
    noise: Shorts, seed: np.uint64, stop: Longs, epochs: Longs, forbidden: Bits, weights: Shorts,
) -> None:  # fmt: skip
    """Train a team. After each of `epochs`, record its clauses in a row of `forbidden` and of `weights`."""
    done = 0
    for kept in range(epochs.size):
        while done < epochs[kept] and not load_shared(stop, 0):
            size = choose_texts(team, goals, repeats, rules.sampling, mix(seed, 2 * done), order)
            learn(team, indptr, indices, goals, order[:size], rules, noise, mix(seed, 2 * done + 1), stop)
            done += 1
        thresholds = lanes.load(team.thresholds, 0)
        for feature in range(forbidden.shape[1]):
            counters = lanes.load(team.stored, TEAM * feature)
            forbidden[kept, feature] = lanes.to_bits(lanes.greater(counters, thresholds))
        lanes.store(weights, TEAM * kept, lanes.load(team.weights, 0))


@entry_point
def add_votes(
    forbidden: Bits, weights: Shorts, owners: Ints, fuzziness: NDArray[np.uint8], indptr: Longs,
    indices: Ints, violated: Bits, sums: NDArray[np.float64],
) -> None:  # fmt: skip
    """Add the votes on a CSR matrix's rows to `sums`. `forbidden` is (feature, 16 teams or more).

    `violated` is scratch space of (largest fuzziness + 1 and at least 3, teams rounded up to 16). Its row k
    marks the clauses with at least k violations, so a few vector operations count a feature for 512 clauses.
    """
    (depth, width), n_teams, zero = violated.shape, forbidden.shape[1], lanes.fill(0)
    last = n_teams - 16  # where the last block of teams starts: it may overlap the one before
    for row in range(sums.shape[0]):
        features = indices[indptr[row] : indptr[row + 1]]
        for first in range(0, n_teams, 16):
            once = twice = zero  # the first two rows stay in registers
            for place in range(3 * width + first, depth * width, width):
                lanes.store(violated, place, zero)
            for feature in features:
                bits = lanes.load(forbidden, feature * n_teams + min(first, last))
                if depth > 3:
                    lanes.store(violated, 2 * width + first, twice)
                    for place in range((depth - 1) * width + first, 2 * width + first, -width):
                        raised = lanes.keep(lanes.load(violated, place - width), bits)
                        lanes.store(violated, place, lanes.either(lanes.load(violated, place), raised))
                once, twice = lanes.either(once, bits), lanes.either(twice, lanes.keep(once, bits))
            lanes.store(violated, width + first, once)
            lanes.store(violated, 2 * width + first, twice)
        for team in range(n_teams):
            clause, outputs = np.uint64(TEAM * team), zero
            column = np.uint64(team if team < width - 16 else team + width - n_teams)
            for k in range(1, fuzziness[clause] + 1):
                outputs = lanes.count(outputs, lanes.from_bits(np.uint32(~violated[k, column])))
            sums[row, np.uint32(owners[clause])] += lanes.dot(outputs, lanes.load(weights, TEAM * team))
