"""Where musrec starts. Every worker loads this first, so it imports the rest only when run."""

import sys


def main() -> None:
    if getattr(sys, "frozen", False):  # in a bundle, a worker starts as this same program
        from multiprocessing import freeze_support

        freeze_support()

    from musrec_desktop.cli.main import run

    run()


if __name__ == "__main__":
    main()
