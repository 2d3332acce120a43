"""What a document says about its items beyond their looks: labels, XML tags and articles."""

import re

from core.formats.indesign.document import MAX_DEPTH, Document, Node, shown_name
from core.formats.words import words

_LONGEST_LABEL = 60  # a longer one is a script's data, not a name
# Editorial systems keep their own labels on frames, one by one or together as JSON.
_ROLE_KEYS = ("label", "element", "elementlabel", "type", "role")
_STORY_KEYS = ("storyid", "storyguid", "articleid", "articleguid")
_JSON_PAIR = re.compile(r'"(\w{1,20})"\s*:\s*"([^"]{1,60})"')


class Structure:
    def __init__(self, document: Document) -> None:
        self._element_of: dict[str, str] = {}
        self._tags: dict[str, str] = {}
        self._parents: dict[str, str] = {}
        # A tagged story's element is written twice: in the story, and in the element that holds it.
        for element in document.everywhere("XMLElement"):
            name = element.get("Self", "")
            self._tags[name] = shown_name(element.get("MarkupTag"))
            if content := element.get("XMLContent"):
                self._element_of[content] = name
            if (parent := next(element.iterancestors("XMLElement"), None)) is not None:
                self._parents[name] = parent.get("Self", "")
        self.articles = {
            member.get("ItemRef", ""): f"article {number}"
            for number, article in enumerate(document.children("Article"))
            for member in article.iter("ArticleMember")
        }

    def tagging(self, item: Node) -> tuple[str, list[str]]:
        """The tag on a frame, its story or its picture, and the elements above that, short of the root."""
        contents = (
            item.get("ParentStory"),
            item.get("Self"),
            *(c.get("Self") for c in item.iterchildren("*")),
        )
        element = next((self._element_of[each] for each in contents if each in self._element_of), None)
        if element is None:
            return "", []
        above = [element]
        while above[-1] in self._parents and len(above) < MAX_DEPTH:
            above.append(self._parents[above[-1]])
        return self._tags[element], above[1:-1]


def labels(item: Node) -> tuple[list[str], str]:
    """The names given to an item, and the id of the story that an editorial system put it in."""
    pairs = [(pair.get("Key", ""), pair.get("Value", "")) for pair in item.iterfind("Properties/Label/*")]
    pairs += [pair for _, value in pairs for pair in _json_pairs(value)]
    short = [("".join(words(key)), value.strip()) for key, value in pairs if len(value) <= _LONGEST_LABEL]
    names = [value for key, value in short if key in _ROLE_KEYS and not value.startswith("{")]
    names.append(item.get("Name", "").removeprefix("$ID/")[:_LONGEST_LABEL])
    return list(filter(None, names)), next((value for key, value in short if key in _STORY_KEYS), "")


def _json_pairs(label: str) -> list[tuple[str, str]]:
    # Such labels are often not quite JSON, so plain "key": "text" pairs are picked out of them.
    return _JSON_PAIR.findall(label) if label.startswith("{") else []
