"""`worker` and `jobs`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
)

if TYPE_CHECKING:
    from folkgraph.jobs.records import Job

commands = typer.Typer()
jobs = typer.Typer()
commands.add_typer(jobs, name="jobs")

JobArgument = Annotated[str, typer.Argument(metavar="JOB", help="The job's id.")]


@commands.command()
def worker(
    queue: Annotated[
        Literal["ingest", "training"] | None, typer.Option(help="Take jobs from this queue alone.")
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """Run queued ingest and training jobs until stopped."""
    import logging

    from folkgraph.jobs.records import QUEUES
    from folkgraph.jobs.worker import work_until_stopped

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("folkgraph").setLevel(logging.INFO)
    ws, queues = open_workspace(workspace), (queue,) if queue else QUEUES
    say(f"Waiting for {' and '.join(queues)} jobs. Ctrl-C stops.")
    if as_json:
        print_json({"queues": queues})
    work_until_stopped(ws, queues)


@jobs.callback(invoke_without_command=True)
def show_jobs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="How many to list.")] = 50,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List jobs, the newest first; cancel or retry one."""
    from folkgraph.jobs.records import list_jobs

    if context.invoked_subcommand is None:
        _print_jobs(list_jobs(open_workspace(workspace), limit=limit), as_json)


@jobs.command()
def cancel(
    job: JobArgument, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Stop a job, or discard a failed one."""
    from folkgraph.jobs import queue

    _print_jobs([queue.cancel(open_workspace(workspace), job)], as_json)


@jobs.command()
def retry(
    job: JobArgument, as_json: JsonOption = False, workspace: WorkspaceOption = DEFAULT_WORKSPACE
) -> None:
    """Queue a failed job again."""
    from folkgraph.jobs import queue

    _print_jobs([queue.retry(open_workspace(workspace), job)], as_json)


def _print_jobs(found: list["Job"], as_json: bool) -> None:
    from dataclasses import asdict

    if as_json:
        print_json([asdict(job) for job in found])
    elif found:
        rows = (
            [job.id, job.kind, job.state, f"{job.created:%Y-%m-%d %H:%M}", _details(job)] for job in found
        )
        print_table(["Job", "Kind", "State", "Created (UTC)", "Details"], rows)
    else:
        say("No jobs yet. The server queues one for each upload and each training request.")


def _details(job: "Job") -> str:
    if job.state == "done" and job.kind == "ingest" and job.result:
        return ", ".join(
            f"{job.result[name]:,} {name}" for name in ("posts", "candidates", "statements", "claims")
        )
    share = f" {(job.done or 0) / job.total:.0%}" if job.total else ""
    return job.error or f"{job.stage or ''}{share}"
