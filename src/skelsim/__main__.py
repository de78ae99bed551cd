"""`python -m skelsim`."""

from skelsim.cli import main

if __name__ == "__main__":
    main()
