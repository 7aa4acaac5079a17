"""Take docs/editor.png: the page of `clausewise edit`, on the bundled sample and a book written for it."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from PIL import Image
from playwright.sync_api import sync_playwright

from clausewise import RuleBook, load_corpus

PICTURE = Path(__file__).parents[1] / "docs/editor.png"
RULES = {
    "negative": [
        (6, "terrible OR awful OR horrible OR dreadful OR worst"),
        (5, "dull OR boring OR tedious OR predictable OR long"),
        (5, "broke* OR crash* OR leak* OR badly"),
        (5, "never BEFORE/3 (again OR work* OR answer* OR came)"),
        (4, "rude OR slow* OR late OR quick* OR cancelled"),
        (4, "cold OR soggy OR bland OR greasy OR stale"),
        (4, "dirty OR filthy OR stain* OR noisy"),
        (3, 'poor* OR (cheap* EXCEPT "cheap and") OR flimsy'),
        (3, "waste* NEAR/3 (money OR time)"),
    ],
    "positive": [
        (5, "superb OR excellent OR wonderful* OR brilliant*"),
        (4, 'great OR good EXCEPT "not good"'),
        (4, "friendly OR helpful OR kind OR warm*"),
        (3, "love* OR delight* OR perfect* OR beautiful*"),
        (3, "(fresh* OR clean OR comfortable) AND NOT but"),
        (3, "easy OR clever* OR funny OR delicious"),
    ],
}


def main() -> None:
    corpus = load_corpus("sample")
    rules = [{"label": label, "points": n, "when": when} for label, own in RULES.items() for n, when in own]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        pd.concat([corpus.train, corpus.test]).to_csv(f"{folder}/reviews.csv", index=False)
        RuleBook.from_rules(rules, otherwise="positive").save(path := Path(folder, "rules.yaml"))
        path.write_text(path.read_text().replace(", locked: true", ""))
        command = ["clausewise", "edit", "rules.yaml", "reviews.csv", "--no-browser"]
        settings = {"cwd": folder, "env": os.environ | {"CLAUSEWISE_CACHE": folder}, "text": True}
        with subprocess.Popen(command, stdout=subprocess.PIPE, **settings) as server:
            try:
                chromium, quiet = shutil.which("chromium"), ["--disable-background-networking"]
                browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
                page = browser.new_page(viewport={"width": 1160, "height": 620}, device_scale_factor=1.5)
                page.goto(next(line.split()[-1] for line in server.stdout if "http://" in line))
                page.wait_for_selector(".cw-texts mark", timeout=90_000)
                page.keyboard.type("a5aaa", delay=500)
                page.wait_for_timeout(2000)
                page.screenshot(path=PICTURE)
            finally:
                server.terminate()
    Image.open(PICTURE).convert("RGB").quantize(256, Image.Quantize.MEDIANCUT).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
