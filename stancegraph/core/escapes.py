"""What Twitter writes in place of three characters. `&amp;` has to be undone last."""

ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
