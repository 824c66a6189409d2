"""Ohio Lab: simulate, measure and study the card games Ohio, Oh Hell and Peskac.

The names in `__all__` are the public interface. Every submodule is internal.
"""

import lazy_loader

__version__ = "0.2.0"

# The names are listed in __init__.pyi, and imported on first use so that the command starts fast.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
