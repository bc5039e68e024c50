"""Keep a restaurant's replies out of its reviews. They can be rows of their own, or follow the review."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.tables.columns import bare_name

# The headings that Google Maps, Tripadvisor and Yelp put above a reply. A diner's "no response from the
# owner" is in lower case, and has no date, colon or line break after it.
_HEADING = re.compile(
    r"""(?:(?:Response|Reply)\ from\ (?:the\ )?(?i:owner|manager|management|business|restaurant)
          |(?:Owner|Management|Business|Restaurant|Manager)(?:['’]s)?\ (?i:response|reply))
          \s*(?::|$|\(|(?:an?|\d+)\ \w+\ ago)
      | ^[^\n.!?]{0,160}responded\ to\ this\ review
      | (?:Owner|Management|Manager)\ (?:replied|responded):
      | (?<=\n)(?:(?:Reply|Response):|[^\n.!?]{1,80}\ \((?i:owner)\)$)
      | ^Business\ owner\ information$
      | Comment\ from\ [^\n]{1,80}\s+Business\ (?:Owner|Manager|Customer\ Service)""",
    re.VERBOSE | re.MULTILINE,
)
# A reply with no heading opens by thanking the reviewer for writing, or by being glad or sorry to hear it.
_OPENING = re.compile(
    r"""(?:(?:dear|hi|hello|good\ \w+)\b[^,.!\n]{0,40}[,.!\s]+)?
        (?:(?:many\ )?thank(?:s|\ you)(?:\ \w+){0,3},?\ for
             \ (?:(?:\w+ing\ (?:us\ )?)?(?:your|the|such\ an?|a|this)\ (?:[\w-]+\ ){0,3}
                  (?:review|feedback|rating|stars|kind\ words)
               |(?:dining\ with|visiting|choosing|joining)\ us
               |taking\ (?:the\ )?time\ to\ (?:review|write|leave|share|post|give|provide|rate))
          |(?:we\ are|we['’]re|i\ am|i['’]m)(?:\ \w+)?\ (?:sorry|glad|delighted|pleased|thrilled|happy)
             \ (?:to\ (?:hear|read|learn)\ (?:that\ |about\ )?your?
               |(?:about|for|that)\ your\ (?:\w+\ )?(?:experience|visit|meal|order)
               |(?:that\ )?you\ (?:enjoyed|had|loved))
          |we\ (?:\w+ly\ )?apologi[sz]e\ for)\b""",
    re.VERBOSE | re.IGNORECASE,
)


def without_reply(text: str) -> str:
    """The reviewer's part of a text, which is empty if all of it is a reply."""
    if _OPENING.match(text):
        return ""
    heading = _HEADING.search(text)
    return text[: heading.start()].rstrip() if heading else text


def is_marked_as_reply(record: Mapping[str, Any], restaurant_column: str) -> bool:
    """Whether a column says that the restaurant wrote this row: `type = owner_response`, or its name."""
    for column, cell in record.items():
        name = bare_name(column)
        if name in word_list("exports", "reply_flag_columns"):
            is_reply = str(cell).lower() in word_list("exports", "yes_values")
        elif name in word_list("exports", "writer_columns"):
            is_reply = folded(str(cell)) in word_list("exports", "reply_values")
        elif name == "name" or name in word_list("exports", "reviewer_columns"):
            is_reply = str(cell).lower() in ("owner", "management") or str(cell).lower().endswith("(owner)")
            is_reply |= (
                bool(cell)
                and column != restaurant_column
                and name != "name"
                and cell == record.get(restaurant_column)
            )
        else:
            continue
        if is_reply:
            return True
    return False
