"""The inner loops of Gibbs sampling and variational Bayes.

Each works on one shard of the posts and releases the GIL, so that threads run shards side by side.
Arrays over topics are float32 and padded to whole vectors; `timing` is zero in the padding.
"""

from typing import Any

import numpy as np
from numba import njit

from tweetvote.topics.lanes import (
    LANES,
    count_up_to,
    full,
    lane,
    larger,
    load,
    prefetch,
    running_sum,
    store,
)

kernel = njit(nogil=True, cache=True, error_model="numpy")
f32, u64 = np.float32, np.uint64
BATCH = 32


@kernel
def _uniform(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """The next state of Knuth's 64-bit linear congruential generator, and its top 24 bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, f32(np.int32(state >> np.uint64(40))) * f32(2.0**-24)


@kernel
def gibbs_sweep(
    offsets: np.ndarray,
    words: np.ndarray,
    slices: np.ndarray,
    topics: np.ndarray,
    word_topic: np.ndarray,
    totals: np.ndarray,
    timing: np.ndarray,
    alpha: np.float32,
    eta: np.float32,
    state: np.uint64,
) -> float:
    """Redraw every token's topic in place. Returns the tokens' log-probability given the rest.

    One draw is a long chain of dependent steps, so a batch of posts from one time slice advances
    together, one token of each post at a time, and the processor overlaps their draws.
    """
    n_words, width = word_topic.shape
    in_post, pull, sums = aligned(BATCH, width), aligned(1, width), aligned(1, width)
    one_hot = np.zeros(2 * width, f32)  # a window on this is 1 at any one topic
    one_hot[width] = 1
    active, drawn = np.zeros(BATCH, u64), np.zeros(BATCH, np.uint32)
    masses, log_probability, product = np.zeros(BATCH, f32), 0.0, 1.0
    start = 0
    while start < len(slices):
        size = 0
        while size < min(BATCH, len(slices) - start) and slices[start + size] == slices[start]:
            for k in range(0, width, LANES):
                store(in_post, size * width + k, full(0))
            active[size] = offsets[start + size]
            for token in range(active[size], u64(offsets[start + size + 1])):
                in_post[size, topics[token]] += f32(1)
            size += 1
        n_active = size
        while True:
            # The posts come longest first, so those with tokens left are the first ones.
            while n_active and active[n_active - 1] == u64(offsets[start + n_active]):
                n_active -= 1
            if not n_active:
                break
            for k in range(0, width, LANES):
                spread = load(totals, k) + f32(n_words) * eta
                store(pull, k, load(timing, slices[start] * width + k) / spread)
            for seat in range(n_active):
                token = active[seat]
                row, old = words[token] * width, topics[token]
                next_row = words[min(token + u64(1), u64(len(words) - 1))] * width
                by_lane = full(0)
                for k in range(0, width, LANES):
                    prefetch(word_topic, next_row + k)
                    own = load(one_hot, width - old + k)
                    from_post = (load(in_post, seat * width + k) - own + alpha) * load(pull, k)
                    by_lane = by_lane + (load(word_topic, row + k) - own + eta) * from_post
                    store(sums, k, by_lane)
                # Find the lane that the draw falls in, then the topic within that lane.
                ends = running_sum(by_lane)
                masses[seat] = lane(ends, LANES - 1)
                state, draw = _uniform(state)
                target = draw * masses[seat]
                chosen = u64(count_up_to(ends, target) % LANES)
                left, new = lane(target - ends + by_lane, chosen), chosen
                for k in range(chosen, u64(width - LANES), u64(LANES)):
                    new += u64(LANES) * u64(sums[0, k] <= left)
                drawn[seat] = new if pull[0, new] > 0 else old  # rounding can reach the padding
            for seat in range(n_active):
                token = active[seat]
                word, old, new_topic = words[token], topics[token], drawn[seat]
                word_topic[word, old] -= f32(1)
                word_topic[word, new_topic] += f32(1)
                in_post[seat, old] -= f32(1)
                in_post[seat, new_topic] += f32(1)
                totals[old] -= f32(1)
                totals[new_topic] += f32(1)
                topics[token], active[seat] = new_topic, token + u64(1)
                product *= masses[seat]
                if product < 1e-200:
                    log_probability, product = log_probability + np.log(product), 1.0
        start += size
    return log_probability + np.log(product)


@kernel
def aligned(n_rows: int, width: int) -> np.ndarray:
    """Zeros whose rows start on cache lines, which halves the work of loading them."""
    spare = np.zeros(n_rows * width + LANES, f32)
    skip = -np.int64(spare.ctypes.data) // 4 % LANES
    return spare[skip : skip + n_rows * width].reshape(n_rows, width)


@kernel
def tally(rows: np.ndarray, topics: np.ndarray, counts: np.ndarray) -> None:
    """Add one to `counts[row, topic]` for every token."""
    for token in range(len(rows)):
        counts[rows[token], topics[token]] += 1


@kernel
def exp_digamma(x: Any) -> Any:
    """exp(ψ(x)) in each lane, to five digits or so."""
    y = x + 2.5
    inverse = 1 / y
    shifted = y + inverse * (1 / 24 - 37 / 5760 * inverse * inverse)  # exp(ψ(x + 3))
    steps = ((3 * x + 6) * x + 2) / (x * (x + 1) * (x + 2))  # ψ(x + 3) - ψ(x)
    small = larger(steps * (-1 / 32), full(-1))  # exp(-steps) is exp(small) squared five times
    power = 1 / 24 + small * (1 / 120 + small * (1 / 720 + small * (1 / 5040)))
    power = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * power)))
    for _ in range(5):
        power = power * power
    return shifted * power


@kernel
def expect(
    offsets: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    slices: np.ndarray,
    word_weight: np.ndarray,
    timing: np.ndarray,
    alpha: np.float32,
    post_topic: np.ndarray,
    word_topic: np.ndarray,
) -> None:
    """The E-step. Updates each post's expected topic counts, and adds to each word's."""
    width = word_weight.shape[1]
    weight = aligned(1, width)
    scale = np.zeros(len(word_weight), f32)  # a post has each word at most once
    for post in range(len(slices)):
        first, length = offsets[post], offsets[post + 1] - offsets[post]
        for _ in range(100):
            for k in range(0, width, LANES):
                pull = load(timing, slices[post] * width + k)
                store(weight, k, exp_digamma(load(post_topic, post * width + k) + alpha) * pull)
            for i in range(length):
                row, by_lane = words[first + i] * width, full(1e-30)
                for k in range(0, width, LANES):
                    by_lane = by_lane + load(word_weight, row + k) * load(weight, k)
                scale[i] = counts[first + i] / lane(running_sum(by_lane), LANES - 1)
            moved = full(0)
            for k in range(0, width, LANES):
                share = full(0)
                for i in range(length):
                    share = share + load(word_weight, words[first + i] * width + k) * scale[i]
                share, before = share * load(weight, k), load(post_topic, post * width + k)
                moved = moved + larger(share - before, before - share)
                store(post_topic, post * width + k, share)
            if lane(running_sum(moved), LANES - 1) < 0.05:
                break
        for i in range(length):
            row = words[first + i] * width
            for k in range(0, width, LANES):
                share = load(word_weight, row + k) * load(weight, k) * scale[i]
                store(word_topic, row + k, load(word_topic, row + k) + share)
