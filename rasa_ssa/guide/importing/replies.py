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
    r"""(?=[A-Z])(?i:(?:response|reply)\ from\ (?:the\ )?(?:owner|manager|management|business|restaurant)
                    |(?:owner|management|business|restaurant|manager)(?:['’]s)?\ (?:response|reply))
          \s*(?::|$|\(|[-–—]\ |(?:an?|\d+)\ \w+\ ago)
      | (?:Response|Reply)\ from\ [A-Z][^\n.!?:]{1,60}:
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
# What only a host says, wherever in a reply it stands.
_HOSTS_WORDS = re.compile(
    r"""\b(?:(?:forward\ to|hope\ to|love\ to|wait\ to)\ (?:welcom|serv|host)(?:e|ing)?\ you
            |we\ (?:\w+ly\ )?regret\ (?:the|any)\ inconvenience
            |please\ (?:e-?mail|contact|call|message|write\ to|reach\ out\ to)\ us
                \ (?:at|on|so|directly|with))\b""",
    re.VERBOSE | re.IGNORECASE,
)
_SHORT_REPLY_CHARACTERS = 400
_GREETED = re.compile(r"\n(?=(?:Dear|Hi|Hello)\b)")
# "Maria (Manager)", "Luigi R., Owner"
_SIGNED_AS_HOST = re.compile(r"(?:^|[(,-] ?)(?:(?:general |business )?(?:owner|manager)|management)\)?$")


def without_reply(text: str) -> str:
    """The reviewer's part of a text, which is empty if all of it is a reply."""
    greetings = (line for line in _GREETED.finditer(text) if _OPENING.match(text, line.end()))
    start = _HEADING.search(text) or next(greetings, None)
    own = text[: start.start()].rstrip() if start else text
    # A long review can quote what its host said.
    is_reply = _OPENING.match(own) or (len(own) < _SHORT_REPLY_CHARACTERS and _HOSTS_WORDS.search(own))
    return "" if is_reply else own


def is_marked_as_reply(record: Mapping[str, Any], restaurant_column: str) -> bool:
    """Whether a column says that the restaurant wrote this row: `type = owner_response`, or its name."""
    for column, cell in record.items():
        name = bare_name(column)
        if name in word_list("exports", "reply_flag_columns"):
            is_reply = str(cell).lower() in word_list("exports", "yes_values")
        elif name in word_list("exports", "writer_columns"):
            is_reply = folded(str(cell)) in word_list("exports", "reply_values")
        elif name == "name" or name in word_list("exports", "reviewer_columns"):
            writer, host = (str(one or "").lower() for one in (cell, record.get(restaurant_column)))
            signatures = (host, f"{host} team", f"the {host} team", f"team {host}") if host else ()
            is_reply = bool(_SIGNED_AS_HOST.search(writer))
            is_reply |= column != restaurant_column and name != "name" and writer in signatures
        else:
            continue
        if is_reply:
            return True
    return False
