"""results.csv, the figures, and report.html: a page that needs no other file and no script."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from statistics import fmean

from swiftroll.config.writer import format_value
from swiftroll.engine.figures import figure
from swiftroll.store import files

from .charts import Curves, Scores, Style, score_strip, styles, svg
from .plan import Arm, Plan
from .runner import file_name
from .summary import Summary, results_csv

STYLE_SHEET = Path(__file__).with_name("report.css")
METHOD = (
    "A step is one frame played by one living player in training. A run keeps the generations "
    "that finish within the budget. Choosing the champion is not counted.",
    "A run's score is its champion's mean on the test courses, which are the same for every arm, "
    "and play no part in training or in choosing the champion.",
    "Bands and intervals are Student's 95 % intervals for the mean over seeds. They describe the "
    "luck of training, on these courses. They are rough where seeds are few, or split into those "
    "that learn and those that do not, so each seed is shown too.",
    "Every pair in a game takes Welch's test, with Holm's correction for the number of pairs. That "
    "holds the chance of any false “beats” in a game to about 5 %. A lead of under half a percent "
    "counts as noise whatever the test says.",
    "“Within noise” does not mean equal. It means that these seeds cannot tell the two apart.",
    "The baseline, random, draws new networks in every generation and keeps the best.",
)


def write(plan: Plan, summaries: list[Summary], folder: Path, command: str) -> None:
    files.write(folder / "results.csv", results_csv(summaries))
    files.write(folder / "report.html", page(plan, summaries, command).encode(errors="replace"))
    looks = styles(summaries)
    for summary in summaries:
        for word, picture in (("curves", Curves), ("scores", Scores)):
            path = folder / f"{file_name(summary.group.game)}-{word}.svg"
            files.write(path, svg(picture(summary, looks)).encode(errors="replace"))


def page(plan: Plan, summaries: list[Summary], command: str) -> str:
    """All text is escaped where it enters the page."""
    title = escape(f"Comparison: {', '.join(summary.setup.title for summary in summaries)}")
    looks = styles(summaries)
    seeds = "one seed" if plan.seeds == 1 else f"{plan.seeds} seeds"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{STYLE_SHEET.read_text("utf-8")}</style>
<main>
<h1>{title}</h1>
<p class="note">Each arm was trained from {seeds}, and scored on the same {plan.courses:,} courses
that no run trains on. Higher is better.</p>
{"".join(_section(summary, looks) for summary in summaries)}
<section><h2>How it was measured</h2>
<ul>{_items(METHOD)}</ul>
<pre>{escape(command)}</pre>
</section>
</main>
</html>
"""


def _section(summary: Summary, looks: dict[str, Style]) -> str:
    legend = "".join(f"<li>{_name(one.arm, looks)}</li>" for one in summary.standings)
    cautions = "".join(f'<p class="caution">{escape(text)}</p>' for text in summary.cautions())
    configs = "".join(
        f"<details><summary>{escape(arm.label)}</summary><pre>{escape(_yaml(arm))}</pre></details>"
        for arm in summary.group.arms
    )
    curves = "<svg" + svg(Curves(summary, looks, bare=True), transparent=True).partition("<svg")[2]
    return f"""<section><h2>{escape(summary.setup.title)}</h2>
<p class="note">Every run had {summary.group.steps:,} game steps. Scores are in
{escape(summary.setup.kind.unit)}.</p>
<ul class="verdicts">{_items(summary.verdicts())}</ul>{cautions}
<h3>Final scores</h3>
{_scores(summary, looks)}
<h3>Learning curves</h3>
<p class="note">The champion so far, on the test courses: the mean of seeds, with a 95 % band.</p>
<ul class="legend">{legend}</ul>
<figure role="img" aria-label="Learning curves">{curves}</figure>
{_pairs(summary)}
<details><summary>Configs</summary>{configs}</details>
</section>"""


def _scores(summary: Summary, looks: dict[str, Style]) -> str:
    least, most = map(figure, summary.extent)
    axis = f"<span>{least}</span><span>○ each seed</span><span>{most}</span>"
    rows = []
    for one in summary.standings:
        rows.append(
            [
                _name(one.arm, looks),
                f"<b>{figure(one.mean)}</b>",
                summary.interval_text(one),
                score_strip(summary, one, looks[one.arm.label]),
                f"{fmean(run.generations for run in one.runs):,.0f}",
            ]
        )
    return _table(
        ["Arm", "Mean", "95 % interval", f'<div class="axis">{axis}</div>', "Generations"], rows
    )


def _pairs(summary: Summary) -> str:
    labels = [escape(one.arm.label) for one in summary.standings]
    rows = [
        [
            labels[pair.higher],
            labels[pair.lower],
            figure(pair.size),
            "&lt; 0.001" if pair.p < 0.001 else f"{pair.p:.3f}",
            "<b>beats it</b>" if pair.real else "within noise",
        ]
        for pair in summary.differences
    ]
    table = _table(["Arm", "Against", "Ahead by", "Corrected p", "Verdict"], rows)
    return f'<details class="words"><summary>Every pair</summary>{table}</details>' if rows else ""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of cells that are HTML already."""
    head = "".join(f"<th>{cell}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return f'<div class="scroll"><table><tr>{head}</tr>\n{body}</table></div>'


def _items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{escape(text)}</li>" for text in texts)


def _name(arm: Arm, looks: dict[str, Style]) -> str:
    style = looks[arm.label]
    key = f'<span class="key" style="color:{style.colour}">{style.glyph}</span>'
    return key + escape(arm.label) + ' <span class="note">baseline</span>' * arm.is_baseline


def _yaml(arm: Arm) -> str:
    """A config file that trains this arm's first seed."""
    return "\n".join(f"{key}: {format_value(value)}" for key, value in arm.settings.items())
