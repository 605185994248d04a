"""Benchmarks and whole-program checks for developing MuxOpt."""
