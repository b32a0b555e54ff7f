"""The windows. Only this package imports Qt, and it holds no rules of its own."""
