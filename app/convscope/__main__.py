"""`python -m convscope`, for installations whose scripts folder is not on PATH."""

from convscope.cli import main

if __name__ == "__main__":
    main()
