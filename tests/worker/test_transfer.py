import pickle

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.worker.transfer import Packer, Unpacker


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
