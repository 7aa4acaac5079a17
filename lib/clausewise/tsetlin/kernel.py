"""The learning rules of the Tsetlin Machine, compiled.

A clause has a byte counter for each literal, in two halves: NEEDS (the feature is present) and FORBIDS (it is
absent). A literal is included from 128 up. To forget is to lose 1 with probability 1/s.

                  NEEDS, where the feature is      FORBIDS, where the feature is
    rule          absent      present              absent      present
    Type Ia       forget      +1                   +1          forget
    Type Ib       forget      forget               forget      forget
    Type II       +1          unchanged            unchanged   +1

Forgetting is deferred. Row n of the `noise` table holds sums of n such draws; a half keeps its number of
pending steps and a random offset into the table's columns, and a counter's true value is the stored one less
its entry, floored at 0. As a text lacks most features, only a "+1" under "absent" has to visit a whole half.
Votes and clause outputs are always those of the true values.

An epoch's time goes to waiting for memory: the paper's machines have tens of megabytes of counters a class.
So a vote reads bits, and then one counter of each clause that they would silence.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from clausewise._utils.compiling import cached_njit
from clausewise.tsetlin.intrinsics import (
    count_bits,
    load_shared,
    lowest_bit,
    prefetch,
    step_block,
    store_shared,
    top_bits,
    yield_processor,
)
from clausewise.tsetlin.randomness import below, mix

NEEDS, FORBIDS = np.int64(0), np.int64(1)  # numba would compile afresh for each plain literal
INCLUDED = 128
MAX_PENDING = 127  # an excluded counter plus its pending losses then fits a byte
SLOT = 16  # int64 per thread on the vote board: threads do not share a cache line
NONE, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)  # plain integers would be signed

Bytes = NDArray[np.uint8]
Bits = NDArray[np.uint64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Places = NDArray[np.uint32]

# Nothing here allocates, and counting references to the arrays would cost more than the work on them.
inlined = njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
not_inlined = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
entry_point = cached_njit(nogil=True, _nrt=False, no_cfunc_wrapper=True)


class Shard(NamedTuple):
    """The clauses of one class that one thread trains for one epoch. Arrays follow the order of `clauses`."""

    counters: Bytes  # (all clauses of the class, 2, features padded to 64); padding stays 0
    last_block: np.uint64  # the real features among the last 64
    noise: Bytes  # (MAX_PENDING + 1, period + 64), cyclic in its columns
    clauses: Ints  # rows of `counters`; even rows vote for the class
    weights: Ints
    bits: Bits  # see `word_at`: the included literals, and perhaps some that pending steps have removed
    sizes: Ints  # (n, 2), column by column like the next two: how many of `bits` are set
    pending: Ints  # (n, 2)
    offsets: Ints  # (n, 2)
    watched: Ints  # a needed feature: most documents lack it, which settles the clause at a glance
    watched_until: Ints  # the last pending count at which it is included, or -1 if none is watched
    outputs: Bytes
    marks: Bytes  # padded to 64; see `marked`
    queue: Places
    failed: Places
    suspects: Longs  # the first of `blocks` in which a clause forbids a feature of the document, or -1
    found: Longs  # that feature, for each clause in the queue
    document: Bits  # (blocks,) the current document
    blocks: Ints  # its blocks that are not zero
    n_blocks: Ints  # (1,) how many those are
    values: Bytes  # new values for its features' counters


class Rules(NamedTuple):
    """The settings that the feedback reads."""

    vote_limit: int
    weighted: bool
    max_literals: int


@entry_point
def fill_noise(noise: Bytes, specificity: float, seed: np.uint64) -> None:
    """Make each row the one above plus 1 at a uniformly chosen 1/s of the columns."""
    period = noise.shape[1] - 64
    noise[0] = 0
    for row in range(1, noise.shape[0]):
        stream = mix(seed, row)
        left = np.int64(period / specificity + below(mix(stream, period), 2**20) / 2**20)
        for column in range(period):
            hit = below(mix(stream, column), period - column) < left
            left -= hit
            noise[row, column] = noise[row - 1, column] + hit
        for column in range(64):
            noise[row, period + column] = noise[row, column]


@entry_point
def fill_included(counters: Bytes, bits: Bits) -> None:
    """Mark the included literals among settled counters. Both arrays are flat."""
    for block in range(bits.size):
        bits[block] = top_bits(counters, 64 * block)


@inlined
def loss(shard: Shard, i: int, half: int, feature: int, steps: int) -> np.int64:
    """Return what a counter loses in its half's first `steps` pending steps."""
    period = shard.noise.shape[1] - 64
    column = shard.offsets[i, half] + feature
    return np.int64(shard.noise[np.uint64(steps), np.uint64(column - period if column >= period else column)])


@inlined
def start_of(shard: Shard, i: int, half: int) -> int:
    """Return the flat index of a half's first counter."""
    return (np.int64(shard.clauses[i]) * 2 + half) * shard.counters.shape[2]


@inlined
def word_at(shard: Shard, i: int, half: int, block: int) -> np.uint64:
    """Return the place of a block in `bits`. NEEDS are read clause by clause, and FORBIDS block by block."""
    n, width = shard.clauses.size, shard.document.size
    return np.uint64(np.int64(i) * width + block if half == NEEDS else (width + block) * n + np.int64(i))


@inlined
def prefetch_needs(shard: Shard, i: int) -> None:
    """Start loading a clause's NEEDS bits. Those of all clauses together outgrow the cache."""
    for block in range(0, shard.document.size + 7, 8):
        prefetch(shard.bits, shard.document.size * i + block)


@inlined
def stored(shard: Shard, i: int, half: int, feature: int) -> np.int64:
    """Return a counter as it stands in memory, before pending losses."""
    return np.int64(shard.counters[np.uint64(shard.clauses[i]), half, np.uint64(feature)])


@inlined
def sweep(
    shard: Shard, i: int, half: int, present: np.uint64, absent: np.uint64, others_forget: np.uint64,
    draw: np.uint64, ahead: int,
) -> None:  # fmt: skip
    """Visit a whole half: apply its pending steps and then one more step, and rebuild its bits.

    `present` and `absent` say whether the counters of such features gain 1; they and `others_forget` are ALL
    or NONE. The half at flat index `ahead` is loaded meanwhile, since waiting for memory is most of the cost.
    """
    counters, noise, document = shard.counters, shard.noise, shard.document
    width, last = noise.shape[1], document.size - 1
    at, row = start_of(shard, i, half), np.int64(shard.pending[i, half]) * width
    column, size = np.int64(shard.offsets[i, half]), 0
    for block in range(last + 1):
        prefetch(counters, ahead + 64 * block)
        has = document[np.uint64(block)]
        gains = (has & present) | (~has & absent)
        forgets, start = ~gains & others_forget, row + column
        gains &= shard.last_block if block == last else ALL
        if gains == ALL:  # most blocks, and a constant mask need not be spread over the bytes
            word = step_block(counters, at + 64 * block, noise, start, start, NONE, ALL)
        else:
            word = step_block(counters, at + 64 * block, noise, start, start + width, forgets, gains)
        shard.bits[word_at(shard, i, half, block)] = word
        size += count_bits(word)
        column = column + 128 - width if column + 128 >= width else column + 64
    shard.sizes[i, half], shard.pending[i, half] = size, 0
    shard.offsets[i, half] = below(mix(draw, half), width - 64)
    if half == NEEDS:
        shard.watched_until[i] = -1


@not_inlined
def flush(shard: Shard, i: int, half: int, draw: np.uint64) -> None:
    """Apply a half's pending steps."""
    sweep(shard, i, half, NONE, NONE, NONE, draw, start_of(shard, i, half))


@inlined
def forget(shard: Shard, i: int, half: int, draw: np.uint64) -> None:
    """Let each counter of a half lose 1 with probability 1/s."""
    shard.pending[i, half] += 1
    if shard.pending[i, half] == MAX_PENDING:
        flush(shard, i, half, draw)


@inlined
def store(shard: Shard, i: int, half: int, feature: int, value: int, raised: int) -> None:
    """Give a counter a true value, by storing it raised by the pending losses that will be taken from it."""
    if (stored(shard, i, half, feature) | raised) & INCLUDED:  # otherwise its bit is clear, and stays so
        at, place = word_at(shard, i, half, feature >> 6), np.uint64(feature & 63)
        was, now = np.int64((shard.bits[at] >> place) & ONE), value >> 7
        shard.bits[at] ^= np.uint64(was ^ now) << place
        shard.sizes[i, half] += now - was
    shard.counters[np.uint64(shard.clauses[i]), half, np.uint64(feature)] = raised


@inlined
def raise_present(
    shard: Shard, i: int, half: int, features: Ints, others_forget: np.uint64, draw: np.uint64, ahead: int
) -> None:
    """Add 1 to the counters of a document's features, without visiting the others if the features are few."""
    if features.size > shard.document.size:
        sweep(shard, i, half, ALL, NONE, others_forget, draw, ahead)
        return
    steps = np.int64(shard.pending[i, half])
    then, highest = steps + np.int64(others_forget & ONE), 0
    for k in range(features.size):
        feature = np.int64(features[k])
        value = min(max(stored(shard, i, half, feature) - loss(shard, i, half, feature, steps), 0) + 1, 255)
        raised = value + loss(shard, i, half, feature, then)
        shard.values[k], highest = value, max(highest, raised)
        store(shard, i, half, feature, value, raised)
    shard.pending[i, half] = then
    if then == MAX_PENDING or highest > 255:  # settle the other counters, and write these again
        flush(shard, i, half, draw)
        for k in range(features.size):
            store(shard, i, half, np.int64(features[k]), np.int64(shard.values[k]), np.int64(shard.values[k]))


@inlined
def watch(shard: Shard, i: int, feature: int) -> None:
    """Remember a needed feature, and find by bisection how many pending steps it outlasts."""
    room = stored(shard, i, NEEDS, feature) - INCLUDED
    low, high = np.int64(shard.pending[i, NEEDS]), np.int64(MAX_PENDING)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if loss(shard, i, NEEDS, feature, middle) <= room else (low, middle)
    shard.watched[i], shard.watched_until[i] = feature, low


@inlined
def type_ia(shard: Shard, i: int, features: Ints, draw: np.uint64, ahead: int, other: int) -> None:
    """Make a clause that fired more like the document."""
    raise_present(shard, i, NEEDS, features, ALL, draw, other)
    if shard.watched_until[i] >= 0:
        watch(shard, i, np.int64(shard.watched[i]))
    sweep(shard, i, FORBIDS, NONE, ALL, ALL, draw, ahead)


@inlined
def type_ib(shard: Shard, i: int, draw: np.uint64) -> None:
    """Loosen a clause that stayed silent."""
    forget(shard, i, NEEDS, draw)
    forget(shard, i, FORBIDS, draw)


@inlined
def type_ii(shard: Shard, i: int, features: Ints, draw: np.uint64, ahead: int, other: int) -> None:
    """Raise the literals that would silence a clause that fired wrongly. As it fired, all are excluded."""
    raise_present(shard, i, FORBIDS, features, NONE, draw, other)
    sweep(shard, i, NEEDS, NONE, ALL, NONE, draw, ahead)
    if shard.sizes[i, NEEDS]:  # choose what to watch now, while the half is in cache
        block = shard.document.size - 1
        while not shard.bits[word_at(shard, i, NEEDS, block)]:
            block -= 1
        watch(shard, i, 64 * block + lowest_bit(shard.bits[word_at(shard, i, NEEDS, block)]))


@inlined
def first_needed(shard: Shard, i: int, block: int, suspects: np.uint64) -> int:
    """Return the first of a block's `suspects` that is truly needed, or -1. Clear those that have left."""
    steps, half = shard.pending[i, NEEDS], NEEDS
    while suspects != NONE:
        place = lowest_bit(suspects)
        feature = 64 * block + place
        if steps == 0 or stored(shard, i, half, feature) - loss(shard, i, half, feature, steps) >= INCLUDED:
            return feature
        shard.bits[word_at(shard, i, half, block)] ^= ONE << np.uint64(place)
        shard.sizes[i, half] -= 1
        suspects &= suspects - ONE
    return -1


@inlined
def has_needs(shard: Shard, i: int) -> bool:
    """Tell whether the document has all that a clause needs, if its watched feature did not settle that."""
    if 0 <= shard.watched_until[i] < shard.pending[i, NEEDS]:  # the watched feature has left
        watched = np.int64(shard.watched[i])
        shard.bits[word_at(shard, i, NEEDS, watched >> 6)] &= ~(ONE << np.uint64(watched & 63))
        shard.sizes[i, NEEDS] -= 1
        shard.watched_until[i] = -1
    if shard.sizes[i, NEEDS] > (shard.watched_until[i] >= 0):
        for block in range(shard.document.size - 1, -1, -1):  # later features are rarer: watch those
            missing = shard.bits[word_at(shard, i, NEEDS, block)] & ~shard.document[np.uint64(block)]
            if missing:
                feature = first_needed(shard, i, block, missing)
                if feature >= 0:
                    watch(shard, i, feature)
                    return False
    return True


@inlined
def marked(marks: Bytes, n: int, places: Places) -> int:
    """List the places below n whose mark is 128, and count them.

    Marking first and listing afterwards keeps the long loops free of branches, which would be guessed wrong,
    and of stores whose address depends on a read. Many reads from memory can then be under way at once.
    """
    count = 0
    for start in range(0, n, 64):
        word = top_bits(marks, start) & (ALL >> np.uint64(max(start + 64 - n, 0)))
        while word:
            places[np.uint64(count)] = start + lowest_bit(word)
            count, word = count + 1, word & (word - ONE)
    return count


@inlined
def forbidden(shard: Shard, i: int, k: int) -> np.uint64:
    """Return the features that a clause's bits forbid in the document's k-th block that is not zero."""
    block = np.uint64(shard.blocks[np.uint64(k)])
    return shard.bits[word_at(shard, i, FORBIDS, np.int64(block))] & shard.document[block]


@inlined
def read_document(shard: Shard, features: Ints) -> None:
    """Set `document`, its `blocks` and each clause's `suspects`."""
    n_blocks, n = 0, np.uint64(shard.clauses.size)
    for block in range(shard.document.size):
        shard.document[block] = 0
    for feature in features:
        if not shard.document[feature >> 6]:
            shard.blocks[n_blocks] = feature >> 6
            n_blocks += 1
        shard.document[feature >> 6] |= ONE << np.uint64(feature & 63)
    shard.n_blocks[0] = n_blocks
    for i in range(n):
        shard.suspects[i] = -1
    for k in range(n_blocks - 1, -1, -1):
        block = int(np.int64(shard.blocks[k]))
        start, has = word_at(shard, 0, FORBIDS, block), shard.document[block]
        for i in range(n):  # LLVM vectorises this
            shard.suspects[i] = k if shard.bits[start + i] & has else shard.suspects[i]


@inlined
def recheck(shard: Shard, n: int) -> int:
    """Test whether the first suspect of each of n queued clauses is truly included, and so silences it.

    One that has left is cleared. Its clause fires, or is queued with its next suspect. Returns how many are.
    """
    for k in range(np.uint64(n)):
        i = shard.queue[k]
        first = np.uint64(shard.suspects[i])
        shard.found[k] = 64 * shard.blocks[first] + lowest_bit(forbidden(shard, i, np.int64(first)))
        prefetch(shard.counters, start_of(shard, i, FORBIDS) + shard.found[k])
    for k in range(np.uint64(n)):
        i, feature = shard.queue[k], shard.found[k]
        true = stored(shard, i, FORBIDS, feature) - loss(
            shard, i, FORBIDS, feature, shard.pending[i, FORBIDS]
        )
        shard.marks[k] = 128 * (true < INCLUDED)
    n_again = NONE
    for place in range(np.uint64(marked(shard.marks, n, shard.failed))):
        i, feature = shard.queue[shard.failed[place]], shard.found[shard.failed[place]]
        shard.bits[word_at(shard, i, FORBIDS, feature >> 6)] ^= ONE << np.uint64(feature & 63)
        shard.sizes[i, FORBIDS] -= 1
        following = shard.suspects[i]
        while following < shard.n_blocks[0] and not forbidden(shard, i, following):
            following += 1
        shard.suspects[i], shard.queue[n_again] = following, i
        shard.outputs[i] = following == shard.n_blocks[0]
        n_again += np.uint64(following < shard.n_blocks[0])
    return int(np.int64(n_again))


@not_inlined
def vote(shard: Shard, features: Ints) -> int:
    """Set every clause's output for a document, and give the signed sum of the weights of those that fire.

    An empty clause fires, so as to learn.
    """
    read_document(shard, features)
    queue, outputs, marks, n = shard.queue, shard.outputs, shard.marks, shard.clauses.size
    for i in range(np.uint64(n)):
        watched = np.uint64(shard.watched[i])
        outputs[i] = (shard.document[watched >> np.uint64(6)] >> (watched & np.uint64(63))) & ONE
    for i in range(np.uint64(n)):
        holds = shard.pending[i, NEEDS] <= shard.watched_until[i]
        outputs[i] |= not holds
        marks[i] = 128 * (outputs[i] & (shard.sizes[i, NEEDS] > holds))
    n_open = marked(marks, n, queue)
    for k in range(n_open):
        if k + 2 < n_open:
            prefetch_needs(shard, queue[k + 2])
        outputs[queue[k]] = has_needs(shard, queue[k])
    for i in range(np.uint64(n)):
        suspected = shard.suspects[i] >= 0
        marks[i], outputs[i] = 128 * (outputs[i] & suspected), outputs[i] & (not suspected)
    n_open = marked(marks, n, queue)
    while n_open:
        n_open = recheck(shard, n_open)
    total = 0
    for i in range(np.uint64(n)):
        weight = shard.weights[i] if outputs[i] else 0
        total += -weight if shard.clauses[i] & 1 else weight
    return total


@inlined
def within_budget(shard: Shard, i: int, max_literals: int, draw: np.uint64) -> bool:
    """Tell whether a clause includes at most `max_literals`."""
    for half in (NEEDS, FORBIDS):  # sizes are upper bounds until settled
        if shard.sizes[i, NEEDS] + shard.sizes[i, FORBIDS] > max_literals and shard.pending[i, half]:
            flush(shard, i, half, mix(draw, 2))
    return shard.sizes[i, NEEDS] + shard.sizes[i, FORBIDS] <= max_literals


@not_inlined
def give_feedback(
    shard: Shard, features: Ints, target: int, total: int, rules: Rules, seed: np.uint64
) -> None:
    """Pick clauses, the more the further the class sum is from its goal, and apply each one's rule."""
    limit = rules.vote_limit
    clipped = min(max(total, -limit), limit)
    chance = limit - clipped if target else limit + clipped  # out of 2T
    if chance == 0:
        return
    marks, n = shard.marks, shard.clauses.size
    for i in range(np.uint64(n)):
        marks[i] = 128 * (below(mix(seed, np.int64(shard.clauses[i])), 2 * limit) < chance)
    longest = np.int32(0)
    for i in range(np.uint64(n)):  # Type Ib
        silent = (marks[i] != 0) & (shard.outputs[i] == 0) & ((shard.clauses[i] & 1) != target)
        marks[i] *= shard.outputs[i]
        shard.pending[i, NEEDS] += silent
        shard.pending[i, FORBIDS] += silent
    for i in range(np.uint64(n)):
        longest = max(longest, shard.pending[i, NEEDS], shard.pending[i, FORBIDS])
    for c in range(n if longest == MAX_PENDING else 0):
        for half in (NEEDS, FORBIDS):
            if shard.pending[c, half] == MAX_PENDING:
                flush(shard, c, half, mix(seed, np.int64(shard.clauses[c])))
    n_fired = marked(marks, n, shard.queue)
    for k in range(n_fired):
        c = int(np.int64(shard.queue[k]))
        draw = mix(seed, np.int64(shard.clauses[c]))
        following = np.int64(shard.queue[min(k + 1, n_fired - 1)])
        whole = np.int64((shard.clauses[following] & 1) != target)  # the half that its rule visits in full
        ahead, other = start_of(shard, following, whole), start_of(shard, following, 1 - whole)
        if features.size <= shard.document.size:
            for block in range(shard.n_blocks[0]):
                prefetch(shard.counters, other + 64 * shard.blocks[block])
        if not whole:
            prefetch_needs(shard, following)
        if (shard.clauses[c] & 1) == target:
            type_ii(shard, c, features, draw, ahead, other)
            shard.weights[c] -= shard.weights[c] > 1
        elif within_budget(shard, c, rules.max_literals, draw):
            type_ia(shard, c, features, draw, ahead, other)
            shard.weights[c] += rules.weighted
        else:
            type_ib(shard, c, draw)


@inlined
def pool_votes(board: Longs, seat: int, step: int, total: int, stop: Longs) -> int:
    """Add up one document's votes over the threads that share a class, waiting for each.

    A seat holds its step count and its votes for even and odd steps: no thread can get two steps ahead.
    """
    board[SLOT * seat + 1 + step % 2] = total
    store_shared(board, SLOT * seat, step + 1)
    total = 0
    for at in range(0, board.size, SLOT):
        while load_shared(board, at) <= step and not load_shared(stop, 0):
            yield_processor()
        total += board[at + 1 + step % 2]
    return total


@entry_point
def train(
    shard: Shard,
    indptr: Longs,
    indices: Ints,
    rows: Longs,
    targets: Bytes,
    rules: Rules,
    seed: np.uint64,
    board: Longs,
    seat: int,
    stop: Longs,
) -> None:
    """Learn from the given rows of a CSR matrix in order, and leave the counters at their true values."""
    for i in range(shard.clauses.size):
        for half in (NEEDS, FORBIDS):
            flush(shard, i, half, mix(mix(seed, rows.size), np.int64(shard.clauses[i])))
    for step in range(rows.size):
        features = indices[indptr[rows[step]] : indptr[rows[step] + 1]]
        total = pool_votes(board, seat, step, vote(shard, features), stop)
        if load_shared(stop, 0):
            break
        give_feedback(shard, features, np.int64(targets[step]), total, rules, mix(seed, step))
    for i in range(shard.clauses.size):
        for half in (NEEDS, FORBIDS):
            if shard.pending[i, half]:
                flush(shard, i, half, seed)
