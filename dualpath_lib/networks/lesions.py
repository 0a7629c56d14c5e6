"""Lesions: a random share of some links is cut."""

from numbers import Integral

import numpy as np

from dualpath_lib.errors import among, expect, within
from dualpath_lib.networks.network import Network, random_words

# The hidden layer has no direct links to word, so the paper's hidden-word lesion cuts both steps on the way.
PATHWAYS: dict[str, tuple[str, ...]] = {"hidden-word": ("hidden-compress", "compress-word")}


def pathways(network: Network) -> dict[str, tuple[str, ...]]:
    """Every name that a lesion can be given, with the links that it stands for."""
    links = network.links()
    whole = {name: parts for name, parts in PATHWAYS.items() if links.keys() >= set(parts)}
    return whole | {name: (name,) for name in links}


def lesioned(network: Network, links: str, percent: float, seed: int) -> Network:
    """A copy with `percent` of `links` at zero. The links are drawn one by one, as in a Fisher-Yates shuffle."""
    within("a lesion's size, as a percentage,", percent, 0, 100)
    expect(seed, Integral, "a whole number as the seed")
    known, places = pathways(network), network.links(np.arange(len(network.weights)))
    pool = np.concatenate([places[name].ravel() for name in known[among("links", links, known)]]).tolist()
    cut = round(len(pool) * percent / 100)
    for i, word in enumerate(random_words(int(seed), cut).tolist()):
        j = i + word % (len(pool) - i)
        pool[i], pool[j] = pool[j], pool[i]
    damaged = network.copy()
    damaged.weights[pool[:cut]] = 0
    return damaged
