"""The network in torch, and how it is fitted and exported. Nothing at serving time imports this."""
