"""Makes resources/examples/wordnet.csv and its notice from WordNet 3.0's file of nouns.

Debian's package wordnet-base has that file. Run: python packaging/wordnet_example.py /usr/share/wordnet/data.noun
"""

import argparse
import csv
import hashlib
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "resources" / "examples"
# WordNet's lexicographer files, by their numbers: noun.animal, noun.plant, noun.food and noun.body.
TOPICS = {"05": "animal", "20": "plant", "13": "food", "08": "body"}
DEFINITIONS_OF_A_TOPIC = 300
FEWEST_WORDS = 4


def notice(lines: list[str]) -> str:
    """Return the licence, which heads the file on lines that begin with two spaces and a number."""
    return "".join(line.strip().partition(" ")[2].strip() + "\n" for line in lines if line.startswith("  "))


def definitions(lines: list[str]) -> list[tuple[str, str]]:
    """Return the same sample on every run, as definitions with their topics. Examples of use are cut off."""
    topic_of = {}
    for line in lines:
        if not line.startswith("  ") and (topic := TOPICS.get(line.split()[1])):
            definition = line.partition("|")[2].partition('"')[0].strip(" ;:")
            if len(definition.split()) >= FEWEST_WORDS:
                topic_of[definition] = topic
    shuffled = sorted(topic_of, key=lambda definition: hashlib.sha256(definition.encode()).digest())
    by_topic = [[each for each in shuffled if topic_of[each] == topic] for topic in TOPICS.values()]
    return [(chosen[place], topic_of[chosen[place]]) for place in range(DEFINITIONS_OF_A_TOPIC) for chosen in by_topic]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nouns", type=Path, help="WordNet's data.noun")
    lines = parser.parse_args().nouns.read_text("utf-8").splitlines()
    (EXAMPLES / "wordnet-notice.txt").write_text(notice(lines), "utf-8", newline="\n")
    with (EXAMPLES / "wordnet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("definition", "topic"), *definitions(lines)])


if __name__ == "__main__":
    main()
