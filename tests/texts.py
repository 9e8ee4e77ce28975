"""Small collections of texts, for the tests of words."""

from svmstudio.core.text.options import WordOptions
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_text
from svmstudio.project.project import Project

REVIEWS = [
    ("bad", "The soup was cold, and the waiter was rude"),
    ("good", 'A "lovely" little café with warm bread'),
    ("bad", "Not good: we waited 45 minutes, then left"),
    ("good", "#1 in town; the soup is good and so is the bread"),
    ("bad", "Cold chips, cold fish and a rude cook"),
    ("good", "Warm welcome, lovely fish, 10 out of 10"),
    ("bad", "I won't go back, the bread was stale"),
    ("good", "The waiter was kind and the chips were good"),
]
TOPICS = [
    *(("sea", text) for text in ("waves on the salt sea", "a ship sails the sea", "fish swim under waves")),
    *(("sky", text) for text in ("clouds in the blue sky", "a bird flies the sky", "stars shine over clouds")),
    *(("wood", text) for text in ("oaks in the dark wood", "a fox runs the wood", "moss grows under oaks")),
]


def tabbed(rows=REVIEWS):
    return "".join(f"{label}\t{text}\n" for label, text in rows)


def text_data(rows=REVIEWS, task=None, **words):
    summary, data = preview(read_text(tabbed(rows)), ImportOptions(task, words=WordOptions(**words)))
    assert data is not None, summary.problem
    return data


def text_project(rows=REVIEWS, task=None, **words):
    return Project.opening(text_data(rows, task, **words))
