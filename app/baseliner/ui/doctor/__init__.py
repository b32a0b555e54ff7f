"""The doctor's window, and the checks that need Qt."""
