"""The failures that show a miscompile, as distinct from a tool that broke."""

import re

from .common import Command, Failure, run

VERIFIER_ERROR = re.compile(r"Broken (module|function)|Bad machine code|machine code errors")


class Miscompile(Failure):
    """A wrong result, a leaked secret, or code that a verifier rejects."""


def compile_verified(command: Command) -> str:
    try:
        return run(command)
    except Failure as failure:
        if VERIFIER_ERROR.search(str(failure)):
            raise Miscompile(str(failure)) from None
        raise
