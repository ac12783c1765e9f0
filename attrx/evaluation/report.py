"""An evaluation as one self-contained HTML page, with no scripts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from html import escape

from attrx.evaluation.evaluate import ALL, Evaluation, SystemScore
from attrx.evaluation.summary import TITLES, notes, rows
from attrx.model.folder import LOG

_MOST_CASES = 2000
_STYLE = """
:root { color-scheme: light dark; --soft: #8884; --faint: #888 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--soft); text-align: left; vertical-align: top }
td:first-child, td:last-child, p { overflow-wrap: anywhere }
.figures :is(td, th):not(:first-child) { text-align: right; font-variant-numeric: tabular-nums }
.direction td:first-child { padding-left: 1.8rem } .cases td:not(:last-child) { white-space: nowrap }
small, .direction, figcaption { color: var(--faint) } .figures small { display: block }
del { background: #f443 } ins { background: #2b54; text-decoration: none } .fault { color: #d33 }
.curves { display: flex; flex-wrap: wrap; gap: 1rem } figure { margin: 0 }
svg { border: 1px solid var(--soft) } polyline { fill: none; stroke: #38c; stroke-width: 2 }
"""


def html_report(evaluation: Evaluation) -> str:
    title = escape(f"attrx eval: {evaluation.attribute}")
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>',
        f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style><h1>{title}</h1>',
        *_figures(evaluation),
        "<p><small>" + "<br>".join(map(escape, notes(evaluation))) + "</small></p>",
        *_curves(evaluation),
        *(part for system in evaluation.systems[:-1] for part in _cases(system)),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _figures(evaluation: Evaluation) -> Iterator[str]:
    yield '<table class="figures"><tr><th></th>' + "".join(
        f"<th>{TITLES[m]}</th>" for m in evaluation.systems[0].figures[ALL]
    )
    for label, is_direction, figures in rows(evaluation):
        cells = "".join(f"<td>{f.value:.1f}<small>{f.low:.1f} to {f.high:.1f}</small></td>" for f in figures.values())
        yield f'<tr class="{"direction" * is_direction}"><td>{escape(label)}</td>{cells}</tr>'
    yield "</table>"


def _curves(evaluation: Evaluation) -> Iterator[str]:
    log = evaluation.folder / LOG
    if evaluation.systems[0].name != "attrx" or not log.exists():
        return
    curves: dict[str, list[float]] = defaultdict(list)
    for entry in map(json.loads, log.read_text(encoding="utf-8").splitlines()):
        for name, value in (entry["losses"] | {f"dev {name}": value for name, value in entry["dev"].items()}).items():
            curves[name].append(float(value))
    yield '<h2>Training</h2><div class="curves">'
    yield from (_curve(name, values) for name, values in curves.items())
    yield "</div>"


def _curve(name: str, values: Sequence[float], width: int = 178, height: int = 80) -> str:
    low, span = min(values), max(values) - min(values) or 1
    across, up = (width - 8) / max(len(values) - 1, 1), (height - 8) / span
    points = " ".join(f"{4 + across * i:.1f},{height - 4 - up * (value - low):.1f}" for i, value in enumerate(values))
    line = f'<svg width="{width}" height="{height}"><polyline points="{points}"/></svg>'
    caption = f"<b>{escape(name)}</b><br>{values[0]:.3f} to {values[-1]:.3f}"
    return f"<figure>{line}<figcaption>{caption}</figcaption></figure>"


def _cases(system: SystemScore) -> Iterator[str]:
    ordered = sorted(zip(system.cases, system.faults, strict=True), key=lambda item: (-len(item[1]), item[1]))
    shown = f" ({_MOST_CASES:,} of {len(ordered):,})" if len(ordered) > _MOST_CASES else ""
    yield f'<h2>{escape(system.name)}: rewrites, worst first{shown}</h2><table class="cases">'
    yield "<tr><th>Fails on</th><th>Direction</th><th>Edits</th></tr>"
    for case, faults in ordered[:_MOST_CASES]:
        edits = _highlighted(case.source, case.output)
        yield f'<tr><td class="fault">{", ".join(faults)}</td><td><small>{escape(case.direction)}</small></td>'
        yield f"<td>{edits}</td></tr>"
    yield "</table>"


def _highlighted(source: str, output: str) -> str:
    old, new = (re.findall(r"\s*(?:[\w'’]+|\S)", f" {text}") for text in (source, output))
    parts = []
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = escape("".join(old[start:end])), escape("".join(new[new_start:new_end]))
        marked = (f" <{tag}>{text.lstrip()}</{tag}>" for tag, text in (("del", removed), ("ins", added)) if text)
        parts.append(added if action == "equal" else "".join(marked))
    return "".join(parts)
