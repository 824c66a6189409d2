"""Internal: how code is compiled. Only this folder touches LLVM or numba."""
