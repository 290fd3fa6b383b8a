"""Turns kernels into machine code. No other package touches Numba or llvmlite."""
