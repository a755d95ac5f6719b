"""The sandbox's commands. Each module here adds some of them."""

import typer

from folkgraph.cli.sandbox import building, results, study, tables, testing

commands = typer.Typer()
group = typer.Typer(help="Compare how groups themselves talk: the SPLITS! sandbox.", no_args_is_help=True)
commands.add_typer(group, name="splits")
for module in (building, tables, testing, results, study):
    group.add_typer(module.commands)
