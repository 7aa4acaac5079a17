import re

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from clausewise.pages import SKIPPED
from clausewise.pages.study import notebook_page


def page(*cells):
    made = [new_markdown_cell(c) if isinstance(c, str) else new_code_cell(outputs=c) for c in cells]
    return notebook_page("a", new_notebook(cells=made, metadata={"clausewise": {"parameters": []}}))


def printed(text):
    return new_output("stream", name="stdout", text=f"{text}\n")


def test_a_section_that_did_not_run_says_so_in_place_of_its_prose_and_charts_are_named():
    chart = new_output("display_data", {"image/png": "AAAA"})
    end = new_output("display_data", {"text/plain": "The notebook ends here."}, metadata={SKIPPED: ""})
    html = page(
        *('## The "first" one\n\nProse 1', [chart], [printed("Skipped: only a part.")]),
        *("## Second\n\nProse 2", [], [printed("Skipped: no <b> given.")], "Prose 3"),
        *("## Third\n\nProse 4", [printed("Skipped: not asked for."), end]),
        *("### Fourth\n\nProse 5", []),
    )
    assert re.findall(r"Prose \d", html) == ["Prose 1"]
    reasons = ["no &lt;b&gt; given.", "not asked for.", "The notebook ended before this section."]
    assert re.findall(r"Skipped\.</b> (.*?)</p>", html) == reasons
    assert re.search(r"alt=.Chart: The (&quot;|\")first", html)
