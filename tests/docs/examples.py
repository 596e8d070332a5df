"""Reads the examples in a page of the manual."""

import re

from tests.docs.generated import ROOT


def code_blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)
