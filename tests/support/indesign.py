"""Small IDML packages and IDMS snippets, drawn in millimetres from the top left of the first page."""

import io
import math
import zipfile
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from core.formats.template_files import read_template_file
from core.templates.batch import Batch

POINTS = 72 / 25.4
PAGE_WIDTH, PAGE_HEIGHT = 280, 400
COPY = "The council met late into the night and agreed on very little. " * 12
_NAMESPACE = 'xmlns:idPkg="http://ns.adobe.com/AdobeInDesign/idml/1.0/packaging"'


def element(name, inner="", **attributes):
    pairs = "".join(
        f" {key}={quoteattr(str(value))}" for key, value in attributes.items() if value is not None
    )
    return f"<{name}{pairs}>{inner}</{name}>"


def transform(x=0, y=0, degrees=0, scale=1):
    cos, sin = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    return f"{cos} {sin} {-sin} {cos} {x * POINTS} {y * POINTS}"


def _point(anchor, left=None, right=None):
    anchor, left, right = (f"{x * POINTS} {y * POINTS}" for x, y in (anchor, left or anchor, right or anchor))
    return element("PathPointType", Anchor=anchor, LeftDirection=left, RightDirection=right)


def _path(points):
    return element("GeometryPathType", element("PathPointArray", "".join(points)), PathOpen="false")


def path(*corners):
    return _path(map(_point, corners))


def box(x, y, width, height):
    return path((x, y), (x, y + height), (x + width, y + height), (x + width, y))


def circle(x, y, radius):
    handle = 0.5523 * radius
    points = []
    for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        ax, ay = x + dx * radius, y + dy * radius
        points.append(
            _point((ax, ay), (ax + dy * handle, ay - dx * handle), (ax - dy * handle, ay + dx * handle))
        )
    return _path(points)


def wrap(mode="BoundingBoxTextWrap", offset=0, **attributes):
    offsets = element("TextWrapOffset", **dict.fromkeys(("Top", "Left", "Bottom", "Right"), offset * POINTS))
    return element("TextWrapPreference", element("Properties", offsets), TextWrapMode=mode, **attributes)


def paragraph(style=None, text="", size=None, *, raw="", **attributes):
    content = element("Content", escape(text) + raw) + "<Br/>" if text or raw else ""
    run = element("CharacterStyleRange", content, PointSize=size, **attributes)
    name = style.replace(":", quote(":").lower()) if style else "$ID/NormalParagraphStyle"
    return element("ParagraphStyleRange", run, AppliedParagraphStyle=f"ParagraphStyle/{name}")


@dataclass
class Layout:
    """Makes items, and keeps the stories, styles and tags that they refer to."""

    stories: list = field(default_factory=list)
    styles: list = field(default_factory=list)
    declarations: list = field(default_factory=list)  # layers and articles
    structure: str = ""
    _ids: count = field(default_factory=lambda: count(0x100))

    def item(self, kind, shape, inner="", *, id=None, label=None, object_style=None, **attributes):
        pairs = {"Label": label} if isinstance(label, str) else label or {}
        labels = "".join(element("KeyValuePair", Key=key, Value=value) for key, value in pairs.items())
        properties = element("Properties", element("PathGeometry", shape) + element("Label", labels))
        style = f"ObjectStyle/{object_style or '$ID/[None]'}"
        id = id or f"u{next(self._ids):x}"
        return element(kind, properties + inner, Self=id, AppliedObjectStyle=style, **attributes)

    def story(self, *paragraphs, tag=None):
        id, inner = f"u{next(self._ids):x}", "".join(paragraphs)
        if tag:
            inner = element("XMLElement", inner, Self=f"di{id}", MarkupTag=f"XMLTag/{tag}", XMLContent=id)
        self.stories.append(element("Story", inner, Self=id))
        return id

    def text(self, shape, *paragraphs, story=None, tag=None, columns=1, wrap="", ignore_wrap=None, **options):
        preferences = element(
            "TextFramePreference",
            TextColumnCount=columns,
            TextColumnGutter=4 * POINTS,
            IgnoreWrap=ignore_wrap,
        )
        story = story or self.story(*paragraphs, tag=tag)
        return self.item("TextFrame", shape, preferences + wrap, ParentStory=story, **options)

    def title(self, shape, **options):
        return self.text(shape, paragraph("Headline", "Council splits", 30), **options)

    def body(self, shape, **options):
        return self.text(shape, paragraph("Body", COPY, 9), **options)

    def photo(self, shape, wrap="", kind="Rectangle", **options):
        return self.item(kind, shape, wrap, ContentType="GraphicType", **options)

    def group(self, *items, inner="", **attributes):
        return element("Group", inner + "".join(items), **{"Self": f"u{next(self._ids):x}"} | attributes)

    def brief(self, x, y, width=96, height=80):
        """A title over two columns of text."""
        return self.title(box(x, y, width, 15)) + self.body(box(x, y + 17, width, height - 17), columns=2)

    def article(self, *members):
        entries = "".join(element("ArticleMember", ItemRef=member) for member in members)
        self.declarations.append(element("Article", entries, Self=f"u{next(self._ids):x}"))

    def idms(self, *items):
        spread = element("Spread", "".join(items), Self="ud0")
        inner = "".join([*self.styles, *self.declarations, spread, *self.stories])
        head = '<?xml version="1.0" encoding="UTF-8"?>\n<?aid style="50" type="snippet"?>\n'
        return (head + element("Document", inner)).encode()

    def idml(self, *items, **options):
        return zipped(self.parts(*items, **options))

    def parts(self, *items, pages=1, page_degrees=0, spread_transform=None, master="", next_spread=""):
        sheets = "".join(
            element(
                "Page",
                element("MarginPreference", Top=15 * POINTS, Bottom=15 * POINTS),
                Name=number + 1,
                GeometricBounds=f"0 0 {PAGE_HEIGHT * POINTS} {PAGE_WIDTH * POINTS}",
                ItemTransform=transform(number * PAGE_WIDTH, 0, page_degrees),
            )
            for number in range(pages)
        )
        contents = [
            ("Styles", "".join(self.styles)),
            ("MasterSpread", element("MasterSpread", sheets + master)),
            ("Spread", element("Spread", sheets + "".join(items), ItemTransform=spread_transform)),
            ("Spread", element("Spread", sheets + next_spread)),
            ("BackingStory", element("XmlStory", self.structure)),
            *(("Story", story) for story in self.stories),
        ]
        parts, listed = {}, ""
        for number, (kind, inner) in enumerate(contents):
            name = f"{kind}s/{kind}_{number}.xml"
            parts[name] = f"<idPkg:{kind} {_NAMESPACE}>{inner}</idPkg:{kind}>"
            listed += f'<idPkg:{kind} src="{name}"/>'
        design_map = f"<Document {_NAMESPACE}>{''.join(self.declarations)}{listed}</Document>"
        return {
            "mimetype": "application/vnd.adobe.indesign-idml-package",
            "designmap.xml": design_map,
        } | parts


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def read(data, name=None, roles=None):
    batch = Batch()
    read_template_file(name or ("page.idml" if data.startswith(b"PK") else "page.idms"), data, batch, roles)
    return batch


def only(data, **options):
    [template] = read(data, **options).checked()
    return template


def classes(template):
    return sorted(each.role.value for each in template.elements)


def shapes(template, role):
    return [each.shape for each in template.elements if each.role == role]
