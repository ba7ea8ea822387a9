"""`gbgui solve`: one line search, worked in the terminal."""

import argparse
import json

from gbgui.document.document import Lab
from gbgui.lessons.lab import read_lab, read_nu
from gbgui.lessons.line_search import search_line
from gbgui.lessons.line_search_steps import line_search_working
from gbgui.lessons.mistakes import common_mistakes, mistakes_working
from gbgui.lessons.render import as_latex, as_text
from gbgui.lessons.rounding import DEFAULT_DIGITS, DIGITS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--r", required=True, help="the residuals, as in --r=3,-1,2; fractions are fine")
    direction = parser.add_mutually_exclusive_group(required=True)
    direction.add_argument("--h", help="the direction, as in --h=2,0,1")
    direction.add_argument("--leaves", help="each row's leaf, as in --leaves=1,1,2; h is then the leaf means")
    parser.add_argument("--nu", default="1", help="the shrinkage, above 0 and at most 1 (default: 1)")
    parser.add_argument(
        "--digits",
        type=int,
        choices=DIGITS,
        default=DEFAULT_DIGITS,
        metavar=f"{DIGITS[0]}..{DIGITS[-1]}",
        help=f"significant digits in the working (default: {DEFAULT_DIGITS})",
    )
    parser.add_argument("--mistakes", action="store_true", help="also show where common mistakes land")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the numbers as JSON")
    form.add_argument("--latex", action="store_true", help="print the working as LaTeX")


def run(args: argparse.Namespace) -> int:
    nu = read_nu(args.nu)
    case = read_lab(Lab(args.r, args.h or "", "" if args.leaves is None else f" {args.leaves}", nu))
    if args.json:
        search = search_line(case.r, case.h, case.nu)
        numbers = {
            "A": float(search.A),
            "B": float(search.B),
            "gamma": None if search.gamma is None else float(search.gamma),
            "loss_before": float(search.loss_before),
            "loss_after": float(search.loss_after),
            "outcome": search.outcome,
            "nu": nu,
            "h": [float(h) for h in case.h],
            "r_after": [float(r - search.step * h) for r, h in zip(case.r, case.h, strict=True)],
        }
        print(json.dumps(numbers))
        return 0
    workings = [line_search_working(case.r, case.h, case.nu, case.leaves)]
    if args.mistakes:
        workings.append(mistakes_working(common_mistakes(case.r, case.h, case.nu, case.leaves)))
    render = as_latex if args.latex else as_text
    print("\n".join(render(working, args.digits) for working in workings), end="")
    return 0
