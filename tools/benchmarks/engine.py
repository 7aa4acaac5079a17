"""The speed of the two Tsetlin Machines, in one run on an otherwise idle machine.

    python tools/benchmarks/engine.py [--peers PYTHON] [SECTION ...]

It needs the real corpora and the 'reference' and 'neural' extras. tmu needs numpy 1, so it and green-tsetlin
run in an environment of their own, whose interpreter --peers names:

    python -m venv peers && peers/bin/pip install "numpy<2" scipy scikit-learn tmu==0.8.3 green-tsetlin==1.1.0
"""

import argparse
from functools import partial

import engine_scale
import engine_speed
import text_speed
from threadpoolctl import threadpool_limits

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="peers, text, scale; default: all")
    parser.add_argument("--peers", metavar="PYTHON")
    arguments = parser.parse_args()
    sections = {
        "peers": partial(engine_speed.against_peers, arguments.peers),
        "text": text_speed.main,
        "scale": engine_scale.main,
    }
    if unknown := set(arguments.sections) - set(sections):
        parser.error(f"no section {', '.join(unknown)}")
    engine_speed.compile_kernels()
    with threadpool_limits(1):
        for name in arguments.sections or sections:
            print(f"\n== {name}", flush=True)
            sections[name]()
