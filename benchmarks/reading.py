"""Every figure for reading papers: citations, sentences, PDFs, and ten times the papers.

python -m benchmarks.reading [--quick] [--errors], with ANNOTATOR_CORPORA naming the data folder.
"""

import argparse

from benchmarks import citations, importing, pdf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="time only three papers of each kind")
    parser.add_argument("--errors", action="store_true", help="list what JATS and az show wrong")
    options = parser.parse_args()
    misses: list[str] = []
    for name, value, target in [*citations.measure(misses), *pdf.measure(options.quick)]:
        print(f"{name:55} {value:<8} {target and f'target {target}'}", flush=True)
    if options.errors:
        print(*misses, sep="\n")
    importing.report(options.quick)


if __name__ == "__main__":
    main()
