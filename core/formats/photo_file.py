"""The size of a photo as it is seen, from its file's header."""

import warnings
from pathlib import Path

from PIL import ExifTags, Image, UnidentifiedImageError

from core.errors import InvalidInput

_QUARTER_TURNS = {5, 6, 7, 8}  # EXIF orientations


def photo_size(path: Path) -> tuple[int, int]:
    # No pixel is decoded, so neither their number nor damaged metadata is a reason to complain.
    limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            width, height = image.size
            # The base class's method: PNG's own decodes the image to look for EXIF behind it.
            orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
            is_turned = orientation in _QUARTER_TURNS and image.format != "TIFF"  # Pillow has turned those
    except (UnidentifiedImageError, SyntaxError, ValueError):
        raise InvalidInput(
            f"{path}: not a photo in a known format, such as JPEG, PNG, TIFF or WebP"
        ) from None
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read: {error.strerror or error}") from None
    finally:
        Image.MAX_IMAGE_PIXELS = limit
    return (height, width) if is_turned else (width, height)
