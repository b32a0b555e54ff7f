"""Human-baseline studies for video deep-research benchmarks."""

__version__ = "0.4.0"
