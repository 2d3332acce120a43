"""Invented headlines on a dozen topics."""

import numpy as np

# For each topic: who, does, what.
_WORDS = {
    "politics": (
        "Mayor|Opposition|Parliament|Finance minister|Coalition",
        "rejects|backs|delays|debates",
        "tax reform|election date|budget deal|voting law|pension bill",
    ),
    "football": (
        "Striker|Goalkeeper|Football club|League champion|Coach",
        "celebrates|misses|dreams of|loses",
        "cup final|late penalty|derby win|transfer deal|promotion match",
    ),
    "crime": (
        "Police|Judge|Prosecutor|Detective|Witness",
        "investigates|describes|reopens|reports",
        "bank robbery|fraud case|burglary wave|murder trial|prison escape",
    ),
    "business": (
        "Central bank|Retail chain|Investor|Shipping firm|Insurer",
        "announces|fears|expects|rules out",
        "record profit|merger|job cuts|higher interest rates|share sale",
    ),
    "technology": (
        "Phone maker|Software giant|Start-up|Chip designer|Games studio",
        "launches|patches|unveils|withdraws",
        "folding phone|chat app|home robot|faster laptop|security update",
    ),
    "health": (
        "Hospital|Family doctor|Nurse|Surgeon|Pharmacy",
        "recommends|tests|questions|offers",
        "flu vaccine|cancer screening|sleep therapy|heart drug|diabetes care",
    ),
    "weather": (
        "Forecaster|Weather office|Coastguard|Climate expert|Storm watcher",
        "warns of|predicts|tracks|measures",
        "heavy snow|heatwave|autumn gales|flash floods|night frost",
    ),
    "celebrity": (
        "Film star|Reality winner|Princess|Supermodel|TV host",
        "reveals|denies|hints at|regrets",
        "secret wedding|divorce|new romance|baby news|family feud",
    ),
    "food": (
        "Chef|Bakery|Restaurant|Wine critic|Home cook",
        "serves|reinvents|praises|shares",
        "apple pie|fish soup|Sunday roast|vegan menu|sourdough recipe",
    ),
    "music": (
        "Rock band|Orchestra|Jazz singer|Rapper|Choir",
        "records|cancels|rehearses|plans",
        "live album|summer tour|farewell concert|debut single|festival set",
    ),
    "transport": (
        "Railway|Airline|Bus company|Ferry line|Road agency",
        "opens|closes|reroutes|extends",
        "night train|motorway bridge|airport link|cycle lane|harbour tunnel",
    ),
    "science": (
        "Astronomer|Biologist|Physicist|Geologist|Research team",
        "discovers|photographs|explains|maps",
        "distant planet|dinosaur fossil|deep-sea species|ancient crater|comet tail",
    ),
}
TOPICS = tuple(_WORDS)
_PLACES = ("the capital", "the north", "the old town", "the islands", "the south", "the valley", "the west")
_WHEN = ("", " this week", " after a long wait", " for the second time", " ahead of the holidays", " at last")
_HOOKS = ('"Nobody saw it coming": ', "Breaking: ", "Exclusive: ")


def headline(topic: int, hooked: bool, rng: np.random.Generator) -> str:
    """A `hooked` one opens with words that draw every reader."""
    parts = (*(words.split("|") for words in _WORDS[TOPICS[topic]]), _PLACES, _WHEN, _HOOKS)
    who, does, what, place, when, hook = (options[int(rng.integers(len(options)))] for options in parts)
    return f"{hook if hooked else ''}{who} {does} {what} in {place}{when}"
