"""The inner loops of Gibbs sampling and variational Bayes.

Each works on one shard of the posts and releases the GIL, so that threads run shards side by side.
Arrays over topics are float32 and padded to whole vectors; `timing` is zero in the padding.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from tweetvote.topics.lanes import (
    LANES,
    at_most,
    count_up_to,
    full,
    lane,
    larger,
    load,
    prefetch,
    running_sum,
    store,
)

f32, u64 = np.float32, np.uint64
BATCH = 32  # posts sampled together


class Schedule(NamedTuple):
    """The tokens in the order of sampling: by batch of posts, part of the words, and step.

    A step has at most one token of each post in its batch.
    """

    words: np.ndarray  # by token
    seats: np.ndarray  # by token: its post's place in the batch
    steps: np.ndarray  # the first token of each step, and the end
    first_steps: np.ndarray  # by batch: the first step of each part, and the end
    slices: np.ndarray  # by batch: the time slice of all its posts


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use. Numba caches beside this file, or else in the user's cache folder."""
    try:
        return njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # neither can be written
        return njit(function, nogil=True, error_model="numpy")


@kernel
def _uniform(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """The next state of Knuth's 64-bit linear congruential generator, and its top 24 bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, f32(np.int32(state >> np.uint64(40))) * f32(2.0**-24)


@kernel
def redraw(
    schedule: Schedule,
    batches: np.ndarray,
    part: int,
    topics: np.ndarray,
    word_topic: np.ndarray,
    totals: np.ndarray,
    timing: np.ndarray,
    alpha: np.float32,
    eta: np.float32,
    counted: np.float32,
    state: np.uint64,
) -> float:
    """Redraw, in place, the topics of the tokens that `batches` have in one part of the words.

    `counted` is 1, or 0 for tokens that are not in `word_topic` and `totals` yet. Returns the
    tokens' log-probability given the rest.

    One draw is a long chain of dependent instructions. So each stage of it is done for all tokens
    of a step before the next stage starts, and the processor overlaps them.
    """
    words, seats, steps, first_steps, slices = schedule
    n_words, width = word_topic.shape
    in_post, pull, sums = aligned(BATCH, width), aligned(1, width), aligned(BATCH, width)
    chosen, log_probability = np.empty(BATCH, np.uint32), 0.0
    for batch in batches:
        for k in range(0, BATCH * width, LANES):
            store(in_post, k, full(alpha))
        for token in range(steps[first_steps[batch, 0]], steps[first_steps[batch, -1]]):
            in_post[seats[token], topics[token]] += f32(1)
        for step in range(first_steps[batch, part], first_steps[batch, part + 1]):
            start, stop = steps[step], steps[step + u64(1)]
            for token in range(start, stop):
                word, seat, old = words[token], seats[token], topics[token]
                word_topic[word, old] -= counted
                in_post[seat, old] -= f32(1)
                totals[old] -= counted
            for k in range(0, width, LANES):
                spread = load(totals, k) + f32(n_words) * eta
                store(pull, k, load(timing, slices[batch] * width + k) / spread)
            # Add up the topics' weights lane by lane.
            for token in range(start, stop):
                row, seat, by_lane = words[token] * width, seats[token] * width, full(0)
                ahead = words[min(token + u64(BATCH), u64(len(words) - 1))] * width
                for k in range(0, width, LANES):
                    prefetch(word_topic, ahead + k)
                    from_post = load(in_post, seat + k) * load(pull, k)
                    by_lane = by_lane + (load(word_topic, row + k) + eta) * from_post
                    store(sums, seat + k, by_lane)
            # Find the lane that each draw falls in, and how far into the lane.
            product = 1.0
            for token in range(start, stop):
                last = (seats[token] + 1) * width - LANES
                by_lane = load(sums, last)
                ends = running_sum(by_lane)
                mass = lane(ends, LANES - 1)
                state, draw = _uniform(state)
                store(sums, last, draw * mass - ends + by_lane)
                chosen[token - start] = count_up_to(ends, draw * mass) % LANES
                product *= mass
            log_probability += np.log(max(product, 1e-300))
            # Find the topic within that lane.
            for token in range(start, stop):
                seat, passed = seats[token] * width, full(0)
                depth = load(sums, seat + width - LANES)
                for k in range(0, width - LANES, LANES):
                    passed = passed + at_most(load(sums, seat + k), depth)
                new = chosen[token - start] + LANES * np.int64(lane(passed, chosen[token - start]))
                if pull[0, u64(new)] > 0:  # rounding can reach the padding
                    topics[token] = new
            for token in range(start, stop):
                word, seat, new_topic = words[token], seats[token], topics[token]
                word_topic[word, new_topic] += f32(1)
                in_post[seat, new_topic] += f32(1)
                totals[new_topic] += f32(1)
    return log_probability


@kernel
def aligned(n_rows: int, width: int) -> np.ndarray:
    """Zeros in which no vector straddles two cache lines, which would double its loads."""
    spare = np.zeros(n_rows * width + LANES, f32)
    skip = -np.int64(spare.ctypes.data) // 4 % LANES
    return spare[skip : skip + n_rows * width].reshape(n_rows, width)


@kernel
def tally(schedule: Schedule, batches: np.ndarray, topics: np.ndarray, counts: np.ndarray) -> None:
    """Add one to `counts[time slice, topic]` for every token of `batches`."""
    _, _, steps, first_steps, slices = schedule
    for batch in batches:
        row = counts[slices[batch]]
        for token in range(steps[first_steps[batch, 0]], steps[first_steps[batch, -1]]):
            row[topics[token]] += 1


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
