"""Help from argparse, with no other library loaded."""

from argparse import ArgumentParser

from benchmarks.steps import STEPS


def usage():
    parser = ArgumentParser()
    commands = parser.add_subparsers()
    for name, step in STEPS.items():
        commands.add_parser(name, help=step.label)
    parser.print_help()
