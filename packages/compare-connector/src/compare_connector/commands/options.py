"""Options that several commands share."""

import argparse
from pathlib import Path

from compare_connector.wishes import PERKS


def comma_list(value: str) -> list[str]:
    return [part.strip() for part in value.split(",") if part.strip()]


def add_shopper_options(parser: argparse.ArgumentParser, *, perks: bool = True) -> None:
    parser.add_argument("--sources", dest="shops", type=comma_list, metavar="NAMES", help="such as wb,ozon")
    parser.add_argument("--city")
    if perks:
        parser.add_argument("--perks", type=comma_list, metavar="NAMES", help=", ".join(PERKS))


def add_demo_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--demo", action="store_true", help="use a fictional catalogue; needs no network or browser")


def add_output_options(parser: argparse.ArgumentParser, *, html: bool = False) -> None:
    parser.add_argument("--json", action="store_true", help="print the tool's result")
    if html:
        parser.add_argument("--html", type=output_file, metavar="FILE", help="also write a page to open in a browser")


def output_file(value: str) -> Path:
    """Checked at once, since the work that fills the file can take minutes."""
    path = Path(value).expanduser()
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{value} is a folder")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    return path
