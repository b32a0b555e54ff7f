"""Proofs that each way of installing works outside the checkout: `installer/run prove`."""
