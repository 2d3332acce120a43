"""How long a text is in print. Every kind of story is counted here, in time linear in its length."""

import html
import re
import unicodedata

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_PIECE = re.compile(".{1,400} |.{1,400}")
# Each alternative ends at the text's end if not before, so none is tried twice.
_UNPRINTED = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<(script|style|head|figcaption|media|body\.head)(?:\s[^<>]*+)?(?<!/)>.*?(?:</\1\s*>|\Z)"
    r"|<!\[CDATA\[|\]\]>",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTES = r"""(?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*+>"""
_INLINE = (
    "a|abbr|b|cite|code|del|em|font|i|ins|mark|q|s|small|span|strong|sub|sup|time|u|wbr|org|person|location"
)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE})(?=[\s/>]){_ATTRIBUTES}", re.IGNORECASE)
_OTHER_TAG = re.compile(rf"<[a-zA-Z/!?]{_ATTRIBUTES}")
_ENDLESS_REFERENCE = re.compile(r"&#\d{20,};?")  # `int` refuses the longest of these


def count_text(text: str) -> int:
    """Characters with spaces. A run of white space, a paragraph break too, counts once."""
    if text.isascii():
        return len(" ".join(text.split()))
    text = " ".join(_INVISIBLE.sub("", text).split())
    if unicodedata.is_normalized("NFC", text):
        return len(text)
    # In pieces, as normalising a long run of accents takes quadratic time.
    return sum(len(unicodedata.normalize("NFC", piece)) for piece in _PIECE.findall(text))


def count_markup(markup: str) -> int:
    """The same for HTML or NITF. A parser would cost more than all the rest of a request."""
    if "<" in markup:
        markup = _OTHER_TAG.sub(" ", _INLINE_TAG.sub("", _UNPRINTED.sub("", markup)))
    if "&" in markup:
        markup = html.unescape(_ENDLESS_REFERENCE.sub("\ufffd", markup))
    return count_text(markup)
