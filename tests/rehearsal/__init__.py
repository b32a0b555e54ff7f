"""A whole study through the real commands, checked against a ledger. See docs/rehearsal.md."""
