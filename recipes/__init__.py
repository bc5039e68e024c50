"""How each bundled model is made. Run from a clone; not part of the installed package."""
