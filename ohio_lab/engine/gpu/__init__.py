"""The same rules and bots on an NVIDIA GPU. Only `moving` can be imported without numba-cuda."""
