import numpy as np
import pytest

from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.metrics import Confusion
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.presets import presets_for
from svmstudio.project.samples import SAMPLES


@pytest.mark.parametrize("size", [1, 1e4])
def test_the_presets_fail_in_the_ways_that_their_titles_say(size):
    data, fresh = (SAMPLES["known_boundary"].generate(seed=seed) for seed in (0, 1))
    data = data.moving(np.arange(len(data)), data.x * size)
    shown = {
        preset.title: preset.settings for preset in presets_for(data, Settings(formulation=CSVC(hard_margin=True)))
    }
    good, narrow, wide = (fit_machine(data, shown[title]).solution for title in ("RBF", "Narrow RBF", "Wide RBF"))
    on_fresh = [
        Confusion.of(fresh.targets, solution.function(fresh.x * size)).accuracy for solution in (good, narrow, wide)
    ]
    assert narrow.errors < good.errors < wide.errors
    assert on_fresh[0] > max(on_fresh[1:]) + 0.05
