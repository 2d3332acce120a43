"""A fit in the words of the desk."""

from typing import Any

from core.fit.report import FitReport, PhotoFit
from core.plurals import counted


def summary(fit: FitReport) -> str:
    """A lower-case clause on the body, the photos and whatever else the editor should know."""
    parts: Any = fit
    clauses = []
    if body := fit.get("body"):
        if body["capacity"]:
            clauses.append(f"the text fills {int(100 * body['chars'] / body['capacity'] + 0.5)}% of the body")
        else:
            clauses.append("the text has no frame")
    if not fit["fits"] or not body:
        for name in ("title", "subtitle", "lead", "quote"):
            if name in fit and not (body and parts[name]["fits"]):
                clauses.append(f"the {name} {'fits' if parts[name]['fits'] else 'does not fit'}")
    if "photos" in fit and (fit["photos"] or fit["unused_photos"]):
        clauses.append(_photos(fit["photos"], len(fit["unused_photos"])))
    if unused := fit.get("unused_texts"):
        clauses.append(f"the {_listed(unused)} {'is' if len(unused) == 1 else 'are'} left out")
    return _listed(clauses)


def _photos(frames: list[PhotoFit], unused: int) -> str:
    used, loss = len(frames), -1.0
    if not used:
        return "the photo is left out" if unused == 1 else "the photos are left out"
    for frame in frames:
        if not frame["fits"]:
            return (
                f"{counted(sum(not frame['fits'] for frame in frames), 'photo frame')} cannot be filled as is"
            )
        if frame["crop_loss"] is not None and frame["crop_loss"] > loss:
            loss = frame["crop_loss"]
    if unused:
        subject = f"{used} of the {used + unused} photos {'fits' if used == 1 else 'fit'}"
    else:
        subject = (
            "the photo fits" if used == 1 else "both photos fit" if used == 2 else f"all {used} photos fit"
        )
    if loss < 0:
        return subject
    percent = int(100 * loss + 0.5)
    return (
        f"{subject} with {'at most ' if used > 1 else ''}{percent}% cropped"
        if percent
        else f"{subject} uncropped"
    )


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 2 else " and ".join(parts)


def text_change(name: str, chars: int, change: int, lines: int) -> str:
    """`name` is "body", "lead" or "caption of photo 2"; `change` is negative for a cut."""
    amount = f"{counted(abs(change), 'character')} ({counted(lines, 'line')})"
    if not chars:
        return f"write at least {amount} for the {name}"
    verb, preposition = ("add", "to") if change > 0 else ("cut", "from")
    return f"{verb} {amount}" if name == "body" else f"{verb} {amount} {preposition} the {name}"


def photo_change(fit: PhotoFit) -> str:
    frame = f"the {fit['frame']['width']:.4g} × {fit['frame']['height']:.4g} mm frame"
    if fit["photo"] is None or fit["crop_loss"] is None:
        return f"add a photo for {frame}"
    return f"crop photo {fit['photo'] + 1} by {fit['crop_loss']:.0%} to the shape of {frame}"
