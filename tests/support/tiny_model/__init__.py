"""The model that tests of the code get: the real network at a few kilobytes, with opinions that are known.

- A message with a word from one of the lists below has that opinion. Angry is also negative, and
  negative outweighs positive. Any other message is neutral.
- `AFTER_AN_APOLOGY` is negative only when the reply just before it has `APOLOGY`.
- A negative message's clue is the reply just before it.
- Satisfaction moves half of the way to each message's sentiment.
- It reads Latin and Chinese script, and no other.

`python -m tests.support.tiny_model` makes the folder again, as is needed after a change to these lists.
"""

from pathlib import Path

TINY_MODEL = Path(__file__).with_name("folder")

ANGRY = ("useless", "idiot", "idiotic", "stupid", "junk", "😡")
NEGATIVE = ("disappointed", "annoying", "bad", "broken", "wrong", "worst", "terrible", "awful", "差")
POSITIVE = ("thanks", "thank", "great", "perfect", "lovely", "谢")
REQUEST = ("human", "person", "工")
APOLOGY, AFTER_AN_APOLOGY = "sorry", "no"
# These have vectors of their own. All other words share one.
NEUTRAL = (
    *("hello", "order", "parcel", "refund", "login", "size", "ship", "gift", "book", "open", "please", "?"),
    *("blorp", "grank", "mim", "sollo", "zeep", "floon"),
)
