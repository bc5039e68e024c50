"""The CAMIL paper reproduced, and this project's causal models against it. See docs/camil.md."""
