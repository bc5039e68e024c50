"""Analytics over scored conversations."""
