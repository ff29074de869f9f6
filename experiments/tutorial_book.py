"""Prints the sample book as the tutorial's PDF: python -m experiments.tutorial_book"""

import base64
import re
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt

from esbi.core.files import resource
from experiments.real_browser import chromium

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial"

_STYLE = """
@page { size: A5; margin: 18mm 16mm; @bottom-center { content: counter(page); font: 9pt serif } }
body { font: 10.5pt/1.35 serif; margin: 0 }
p { margin: 0 0 .6em } img { width: 85% } td, th { padding: 0 .6em; text-align: left }
ul { list-style: none; margin: 0; padding: 0 } ul ul { padding-left: 1.2em }
.page { display: block; break-before: page }
"""


def main() -> None:
    text = resource("sample", "book.md").read_text("utf-8")
    # The printed pages must be those that the index cites.
    text = text.replace("{1}\n", "").replace("## Index", "{0}\n\n## Index")
    body = MarkdownIt().enable("table").render(text)
    body = re.sub(r"<p>\{\d+\}</p>|\{\d+\}", '<span class="page"></span>', body)
    head = f"<title>The Honey Bee</title><base href='{resource('sample').as_uri()}/'>"
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        page = Path(scratch, "book.html")
        page.write_text(f"<meta charset=utf-8>{head}<style>{_STYLE}</style>{body}", "utf-8")
        browser.driver.get(page.as_uri())
        printed = browser.driver.execute_cdp_cmd("Page.printToPDF", {"preferCSSPageSize": True})
    (TUTORIAL / "bees.pdf").write_bytes(base64.b64decode(printed["data"]))


if __name__ == "__main__":
    main()
