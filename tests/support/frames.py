"""Templates built from boxes and circles, for the tests of copy fitting and previews."""

import math

from core.templates.template import Template


def box(x, y, width, height):
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]


def circle(x, y, radius, points=48):
    angles = [2 * math.pi * step / points for step in range(points)]
    return [[x + radius * math.cos(angle), y + radius * math.sin(angle)] for angle in angles]


def element(role, polygon, **more):
    return {"class": role, "polygon": polygon, **more}


def template(*elements, id="t", **more):
    xs, ys = zip(*(point for element in elements for point in element["polygon"]), strict=True)
    return Template.parse({"id": id, "width": max(xs), "height": max(ys), "elements": elements, **more})


def odd_shapes():
    title, body = element("title", box(0, 0, 137, 20)), box(0, 24, 137, 126)
    notched = [[0, 24], [43, 24], [43, 90], [137, 90], [137, 150], [0, 150]]
    return [
        template(title, element("body", body), element("photo", circle(68, 80, 32)), id="round"),
        template(title, element("body", body, holes=[circle(68, 80, 30)]), id="holed"),
        template(
            title,
            element("body", notched),
            element("photo", box(47, 24, 90, 56), holes=[box(100, 55, 30, 20)]),
            element("caption", box(47, 81, 90, 7)),
            element("quote", box(47, 110, 43, 24)),
            id="notched",
        ),
        template(
            element("photo", box(0, 0, 137, 150)),
            element("title", box(8, 60, 121, 26)),
            element("body", box(8, 92, 121, 50)),
            id="on a photo",
        ),
        template(
            element("title", [[0, 0], [137, 0], [100, 30], [0, 30]]),
            element("body", box(0, 34, 137, 116)),
            element("photo", [[137, 40], [137, 150], [30, 150]]),
            element("other", box(0, 130, 25, 20)),
            id="slanted",
        ),
    ]
