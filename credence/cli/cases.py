"""`credence case`: a person's view of the ledger, and their say in it."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

from credence.cli.guard import AsJson, show
from credence.errors import CredenceError

if TYPE_CHECKING:
    from credence.cases import Credence
    from credence.cases.audit import Checkpoint

app = Typer(help="The case ledger: claims, evidence, decisions and oversight.", no_args_is_help=True)

CaseName = Annotated[str, Option("--case", help="Default: the project's own.")]
Witness = Annotated[Path | None, Option(help="A file from `credence case checkpoint`.")]


def _ledger() -> "Credence":
    from credence.cases import create_credence
    from credence.store.registry import PERSON

    ledger = create_credence(actor=PERSON)
    if not Path(ledger.ledger.path).exists():
        raise CredenceError(f"there is no store at {ledger.ledger.path}; run this in the project, or set CREDENCE_DB")
    return ledger


def _witness(path: Path | None) -> "Checkpoint | None":
    from credence.cases.audit import Checkpoint
    from credence.files import read_json

    return read_json(path, Checkpoint) if path else None


def _show_decision(decision: dict[str, Any]) -> None:
    show(f"{decision['id']:<6} {decision['standing']}: {decision['decision']}")
    if "warning" in decision:
        show(f"         {decision['warning']}")
    for change in decision["changes"]:
        rivals = f", by {', '.join(change['contested_by'])}" * bool(change["contested_by"])
        show(f"         {change['id']}: {change['change'].replace('_', ' ')} (now {change['status']}){rivals}")


@app.command("show")
def show_case(case: CaseName = "default", limit: int = 50, as_json: AsJson = False) -> None:
    """The claims with their evidence, and the decisions."""
    from credence.guard.messages import evidence_line

    ledger = _ledger()
    index, claims = ledger.get_index(case=case), ledger.list_claims(case=case, limit=limit)
    decisions = ledger.list_decisions(case=case, limit=limit)
    if as_json:
        print(json.dumps({"index": index, "claims": claims["claims"], "decisions": decisions["decisions"]}, indent=1))
        return
    names = ", ".join(index["cases"])
    show(f"{index['title'] or case}{', phase ' + index['phase'] if index['phase'] else ''}. Cases: {names}")
    for hold in index.get("holds", ()):
        show(f"HELD by {hold['by']} since {hold['since']}: {hold['why']}")
    print(f"Open: {index['open_findings']} findings, {index['open_obligations']} obligations.")
    print(f"\nClaims that stand ({len(claims['claims'])} of {claims['total']})")
    for claim in claims["claims"]:
        rivals = f", contested by {', '.join(claim['contested_by'])}" * bool(claim["contested_by"])
        show(f"{claim['id']:<6} {claim['text']} ({claim['status']}{rivals})")
        for one in claim["evidence"]:
            show(f"         {evidence_line(one['recorded_by'], one)}")
    print(f"\nDecisions ({len(decisions['decisions'])} of {decisions['total']})")
    for decision in decisions["decisions"]:
        _show_decision(decision)


@app.command("next")
def next_steps(case: CaseName = "default", limit: int = 20, as_json: AsJson = False) -> None:
    """Blockers, findings, obligations and expectations; and decisions that no longer stand."""
    ledger = _ledger()
    steps, decisions = ledger.next_steps(case=case, limit=limit), ledger.check_stale_decisions(case=case)
    if as_json:
        print(json.dumps(steps | {"decisions": decisions}, indent=1))
        return
    for title, found, total in (
        ("Now", steps["steps"], steps["total"]),
        ("Later", steps["later"], steps["total_later"]),
    ):
        print(f"{title} ({len(found)} of {total})")
        for step in found:
            what = step.get("message") or step["description"] or f"a value for {step['key']}"
            show(f"{step.get('id', ''):<6} {step['step']}: {what}{' (overdue)' * step.get('overdue', False)}")
    for decision in decisions["stale"] + decisions["indeterminate"]:
        _show_decision(decision)


@app.command()
def hold(
    reason: Annotated[str, Argument(help="Why.")],
    case: CaseName = "default",
    point: Annotated[str | None, Option(help="The intervention point that this is.")] = None,
) -> None:
    """Tell the agent to stop. It sees the hold in every answer from the ledger."""
    ledger = _ledger()
    show(f"{case} is held ({ledger.hold_case(reason, point, case=case)['hold']['id']}).")
    index = ledger.get_index(case=case)
    if going_on := [name for name in index["cases"][1:] if name not in index["held_cases"]]:
        show(f"Not held: {', '.join(going_on)}. Hold each with --case.")


@app.command()
def release(
    reason: Annotated[str, Argument(help="Why.")] = "Released.",
    case: CaseName = "default",
    hold: Annotated[str | None, Option(help="One hold's id. Default: all.")] = None,
) -> None:
    """Let the work go on."""
    result = _ledger().release_case(reason, hold, case=case)
    show(f"Released {', '.join(one['id'] for one in result['released'])}." + " It is still held." * result["held"])


@app.command()
def verify(witness: Witness = None, case: CaseName = "default", as_json: AsJson = False) -> None:
    """Check the log. Exits with 3 if it is broken, and 4 if that cannot be told."""
    result = _ledger().verify_chain(_witness(witness), case=case)
    print(json.dumps(result) if as_json else result)
    raise Exit({"ok": 0, "broken": 3, "indeterminate": 4}[result["verdict"]])


@app.command()
def checkpoint(case: CaseName = "default") -> None:
    """Print the log's head. Keep it where the agent cannot write."""
    print(json.dumps(_ledger().checkpoint(case=case)["checkpoint"]))


@app.command()
def report(
    out: Annotated[Path, Option(help="The page to write.")] = Path("case-report.html"),
    case: CaseName = "default",
    witness: Witness = None,
) -> None:
    """One self-contained page: claims, evidence, decisions and the state of the chain."""
    from credence.cases.report import render_report
    from credence.files import write_text

    write_text(out, render_report(_ledger(), case, _witness(witness)))
    print(f"Wrote {out}")


def bench(
    sizes: Annotated[list[int] | None, Option("--claims", min=10, help="Default: 1,000 and 100,000.")] = None,
    as_json: AsJson = False,
) -> None:
    """Time the ledger's writes, next_steps and the chain, and the gate beside them."""
    from credence.evals.cases_bench import benchmark_cases

    result = benchmark_cases(sizes or [1000, 100_000])
    if as_json:
        print(result.model_dump_json(indent=1))
        return
    print(f"{result.hardware}; milliseconds at P50 (P95)")
    for row in result.sizes:
        print(f"\n{row.claims:,} claims, {row.open_findings:,} open findings, {row.events:,} events")
        for name, (median, high) in row.milliseconds.items():
            print(f"  {name:<28}{median:8.2f} ({high:.2f})")
        print(f"  {'events verified a second':<28}{row.events_per_second:8,.0f}")
