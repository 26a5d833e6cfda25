"""The guard's commands."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from credence.errors import CredenceError

AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
ClaimId = Annotated[str, Argument(metavar="ID", help="As `credence claims` shows it.")]
ClientName = Annotated[str, Argument(help="claude, codex, gemini, cursor, or git for a pre-commit hook.")]
ForUser = Annotated[bool, Option("--user", help="For all your projects, in place of this one.")]


def show(line: str) -> None:
    """What a person once pasted must not steer the terminal."""
    print("".join(character if character.isprintable() else " " for character in line))


def _set_hooks(client: str, for_user: bool, *, present: bool, served: bool = False) -> None:
    from credence.agents.install import set_commit_hook, set_hooks, set_server, settings_file
    from credence.store.location import project_root

    client, root = client.lower().removesuffix("-code"), Path(project_root())
    if served and (client != "claude" or for_user):
        raise CredenceError("--served is for Claude Code, in one project")
    sets_server = client == "claude" and not for_user and (served or not present)
    if sets_server and set_server(root / ".mcp.json", present=served):
        print(f"The server is {'added to' if served else 'removed from'} {root / '.mcp.json'}")
    if client == "git":
        path, is_changed = set_commit_hook(root, present=present)
    else:
        path = settings_file(client, root, for_user=for_user)
        is_changed = set_hooks(client, path, present=present, served=served)
    done = ("Installed in", "Already installed in") if present else ("Removed from", "Not installed in")
    print(f"{done[not is_changed]} {path}")
    if present and client not in ("claude", "git"):
        print(f"These hooks follow {client}'s documentation, and have not been run with the client itself.")
    if present and client == "codex":
        print("Codex skips new hooks until you trust them in /hooks.")


def install(
    client: ClientName = "claude",
    for_user: ForUser = False,
    served: Annotated[bool, Option("--served", help="Add the MCP server, and let it answer the gate.")] = False,
) -> None:
    """Add the guard's hooks to a coding agent's settings."""
    from credence.store.registry import Registry

    _set_hooks(client, for_user, present=True, served=served)
    if not for_user:
        # Outside a repository, the store is what marks the project's root.
        Registry.of_project(create=True).connection.close()


def uninstall(client: ClientName = "claude", for_user: ForUser = False) -> None:
    """Take the hooks out again. The claims are kept."""
    _set_hooks(client, for_user, present=False)


def doctor(
    repair: Annotated[bool, Option("--repair", help="Set a damaged store aside, and keep what can be read.")] = False,
) -> None:
    """Check the store and the models, and prove a block with the installed hooks."""
    from credence.agents.doctor import examine
    from credence.store import repair as mending
    from credence.store.database import DamagedStoreError
    from credence.store.location import project_root, store_path

    if repair:
        try:
            mending.check(store_path())
            print("The store is whole, and was left as it is.")
        except DamagedStoreError:
            kept, count = mending.repair(store_path())
            print(f"Recovered {count} claims; any others must be stated again. The damaged file is kept as {kept}")
        return
    checks = list(examine(Path(project_root())))
    for passed, what in checks:
        show(f"{'ok  ' if passed else 'FAIL'}  {what}")
    raise Exit(not all(passed for passed, _ in checks))


def demo() -> None:
    """See the guard at work, in a scratch project."""
    from credence.agents.rehearsal import demonstration

    print("\n".join(demonstration()).strip())


def claims(
    everything: Annotated[bool, Option("--all", help="Confirmed and dismissed ones too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the claims that are unconfirmed, wrong or stale."""
    from credence.guard.messages import evidence_lines, standing
    from credence.store.registry import Registry

    with Registry.of_project() as registry:
        found = [claim for claim in registry.claims() if everything or claim.blocks or claim.is_stale]
        if as_json:
            print(json.dumps([claim.as_json() for claim in found], indent=1))
            return
        for claim in found:
            show(f"{claim.id:<5} {', '.join(claim.values) or '(no value)'}: {standing(claim, registry)}")
            for line in (f"“{claim.quote}”", *evidence_lines(claim, registry)):
                show(f"      {line}")
        if not found:
            print("No claims." if everything else "No open claims.")


def verify(
    claim_id: ClaimId, value: Annotated[list[str] | None, Argument(help="The true value, if it is another.")] = None
) -> None:
    """Confirm a claim that you have checked, or correct it."""
    from credence.guard import verdicts
    from credence.guard.messages import standing
    from credence.store.registry import Registry

    with Registry.of_project() as registry:
        with registry.writing():
            claim = verdicts.verify(registry, claim_id, " ".join(value or []))
        show(f"{claim.id}: {', '.join(claim.values) or claim.quote} is {standing(claim, registry)}.")


def dismiss(claim_id: ClaimId) -> None:
    """Stop tracking a claim."""
    from credence.guard import verdicts
    from credence.store.registry import Registry

    with Registry.of_project() as registry, registry.writing():
        claim = verdicts.dismiss(registry, claim_id)
    print(f"{claim.id} is dismissed.")


def history(claim_id: ClaimId, as_json: AsJson = False) -> None:
    """Everything that has happened to a claim."""
    from credence.guard.messages import evidence_line
    from credence.store import events
    from credence.store.claim import timestamp
    from credence.store.registry import Registry

    with Registry.of_project() as registry:
        found = events.of_claim(registry.connection, registry.get(claim_id).number)
    if as_json:
        print(json.dumps([event.as_json() for event in found], indent=1))
        return
    for event in found:
        names = ("quote", "tool", "path", "verdict", "asserted_by", "reason")
        details = " ".join(str(event.data[name]) for name in names if name in event.data)
        details = evidence_line(event.actor, event.data["data"]) if event.kind == "evidence" else details
        show(f"{timestamp(event.time)}  {event.kind:<10}  {event.actor:<6}  {details}")


def import_registry(
    file: Annotated[Path, Argument(help="credence-guard's database. It is only read.")] = Path("epistemic_registry.db"),
) -> None:
    """Bring your claims over from credence-guard."""
    from credence.agents import importing
    from credence.store.location import store_path

    counts = importing.import_registry(file, store_path())
    print(f"Imported: {', '.join(f'{count} {status}' for status, count in counts.items()) or 'nothing new'}.")


def stats(as_json: AsJson = False) -> None:
    """Counts of claims, blocks and feedback."""
    from credence.guard.feedback import statistics
    from credence.store.registry import Registry

    with Registry.of_project() as registry:
        counts = statistics(registry)
    print(json.dumps(counts) if as_json else "\n".join(f"{name:<14} {count}" for name, count in counts.items()))


def feedback(
    verdict: Annotated[str | None, Argument(help="1 (correct), 2 (noise) or 3 (skip).")] = None,
    claim_id: Annotated[str | None, Option("--claim", help="Default: the claim of the last block.")] = None,
    export: Annotated[bool, Option("--export", help="Print the rated claims, for `ghost train --from`.")] = False,
) -> None:
    """Say whether a block was worth it."""
    from credence.guard.feedback import as_remarks, give_feedback
    from credence.store.registry import Registry

    if bool(verdict) == export:
        raise CredenceError("give either a verdict (1 correct, 2 noise, 3 skip) or --export")
    with Registry.of_project() as registry:
        if not verdict:
            print("".join(json.dumps(remark) + "\n" for remark in as_remarks(registry)), end="")
            return
        claim = give_feedback(registry, verdict, claim_id)
    show(f"Noted for {claim.id}: “{claim.quote}”")
    if verdict in ("2", "noise") and claim.blocks:
        print(f"It is still tracked. To stop that: credence dismiss {claim.id}")


def scan(
    paths: Annotated[list[Path] | None, Argument(help="Files and folders. Default: this folder.")] = None,
    is_staged: Annotated[bool, Option("--staged", help="What git would commit.")] = False,
    layout: Annotated[Literal["text", "json", "sarif"], Option("--format", case_sensitive=False)] = "text",
    as_json: Annotated[bool, Option("--json", help="The same as --format json.")] = False,
    should_annotate: Annotated[bool, Option("--annotate", help="Put a comment above each finding.")] = False,
) -> None:
    """Find unconfirmed and stale values in files. Exits with 1 if any is high risk or unverified."""
    from credence.guard import reports, scanner
    from credence.store.registry import Registry

    if is_staged and (paths or should_annotate):
        raise CredenceError("--staged reads git's index, so it takes no PATH and no --annotate")
    paths = paths or [Path()]
    with Registry.of_project() as registry:
        result = scanner.scan(scanner.staged() if is_staged else scanner.on_disk(paths), registry)
        if should_annotate:
            from credence.guard.annotating import annotate

            done = annotate(result.findings)
            result = scanner.scan(scanner.on_disk(paths), registry)
            left = sum(not finding.is_marked for finding in result.findings)
            print(
                f"Annotated {len(done)}" + f"; no comment can safely go above {left} more" * bool(left), file=sys.stderr
            )
        if as_json or layout == "json":
            print(json.dumps(list(map(reports.as_json, result.findings)), indent=1))
        elif layout == "sarif":
            print(json.dumps(reports.as_sarif(result.findings, registry), indent=1))
        else:
            for finding in result.findings:
                show(reports.as_text(finding, registry))
    skipped = f"; skipped {len(result.skipped)}, such as {result.skipped[0]}" if result.skipped else ""
    print(f"Findings: {len(result.findings)}. Files read: {result.files}{skipped}.", file=sys.stderr)
    raise Exit(any(scanner.tier(finding) != scanner.CHECK for finding in result.findings))


def scenarios(
    files: Annotated[list[Path] | None, Argument(help="Gate scenarios. Default: the shipped test sets.")] = None,
    library: Annotated[bool, Option(help="Also write each file of Python's library with 40 claims open.")] = False,
    as_json: AsJson = False,
) -> None:
    """Measure what the gate catches and wrongly blocks, with the models on and off."""
    from credence.cli.tables import print_measured
    from credence.evals.guard import evaluate_guard
    from credence.files import jsonl_files, shipped

    results = evaluate_guard(jsonl_files(files or [shipped("evals/gate/test")]), library)
    if as_json:
        print(results.model_dump_json(indent=1))
        return
    for name, systems in results.sets.items():
        print_measured(name, systems)


def bench(
    peer: Annotated[Path | None, Option(help="The Python of an environment that has credence-guard.")] = None,
    runs: Annotated[int, Option(min=2)] = 100,
    sizes: Annotated[list[int] | None, Option("--claims", min=1, help="Default: 10, 500 and 10,000.")] = None,
    as_json: AsJson = False,
) -> None:
    """Time each of the guard's checkpoints, as the whole process that a client starts."""
    from credence.evals.guard_bench import benchmark_guard

    result = benchmark_guard(sizes or [10, 500, 10_000], runs, peer)
    if as_json:
        print(result.model_dump_json(indent=1))
        return
    print(
        f"{result.hardware}; milliseconds\n{'':<44}{'claims':>7}{'P50':>8}{'P95':>8}{'P99':>8}{'peer':>8}{'ratio':>7}"
    )
    for row in result.timings:
        beside = f"{row.peer_p50:8.1f}{row.peer_p50 / row.p50:6.1f}x" if row.peer_p50 else ""
        print(f"{row.checkpoint:<44}{row.claims:>7}{row.p50:8.1f}{row.p95:8.1f}{row.p99:8.1f}{beside}")


COMMANDS = (install, uninstall, doctor, demo, claims, verify, dismiss, history, scan, stats, feedback)
