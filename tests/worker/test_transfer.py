import pickle
from contextlib import closing
from operator import itemgetter
from types import SimpleNamespace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.worker import jobs
from svmstudio.worker.process import Worker
from svmstudio.worker.transfer import LONG_TUPLE, Packer, Unpacker


def test_large_arrays_cross_once_and_edits_still_arrive():
    data = Dataset.of_targets(np.random.default_rng(0).random((10_000, 20)), np.ones(10_000))
    flipped = data.labelling(np.array([3]), 0)
    packer = Packer()
    unpacker = Unpacker()
    sizes = []
    for value in (data, data, flipped, data):
        wire = pickle.dumps(packer.pack(value))
        sizes.append(len(wire))
        assert unpacker.unpack(pickle.loads(wire)) == value
    assert sizes[0] > data.x.nbytes
    assert max(sizes[1:]) < data.x.nbytes / 10


class CachingMeanwhile:
    """Stands for the window's thread, which gives an object a cached value while the runner's thread pickles it."""

    def __init__(self, owner):
        self.owner = owner

    def __reduce__(self):
        self.owner.cached = 2
        return int, (1,)


def test_a_job_arrives_although_its_argument_gains_a_cached_value_while_it_is_pickled():
    with closing(Worker()) as worker:
        # A long tuple is a shared part, which is pickled in a second stage.
        for length in (1, LONG_TUPLE):
            owner = SimpleNamespace()
            owner.first = CachingMeanwhile(owner)
            owner.last = 3
            worker.send(length, jobs.call, (itemgetter(0), (owner,) * length))
            assert worker.receive() == ("done", SimpleNamespace(first=1, last=3, cached=2))
