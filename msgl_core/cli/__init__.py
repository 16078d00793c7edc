"""The `msgl` command. Each subcommand is the `command` of the module with its name."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from msgl_core.errors import InputError, message_for

COMMANDS = {
    "app": "Start the dashboard.",
    "run": "Run one method on one split.",
    "inspect": "Show how a file is read.",
    "predict": "Fill in the blank labels of a file.",
    "cluster": "Find the groups in a table or network with no labels.",
    "compare": "Compare methods on the same splits.",
    "sweep": "Try a method over a grid of one or two parameters.",
    "denoise": "Remove the noise from a picture.",
}
"""With their summaries, so that listing them imports none."""

PLUGIN = click.Option(
    ["--plugin"],
    multiple=True,
    expose_value=False,
    metavar="FILE",
    help="A Python file that registers your own objectives, kernels or methods. Repeatable.",
)
WITH_METHODS = ("app", "run", "predict", "compare", "sweep")


class Commands(click.Group):
    """Imports only the subcommand asked for, and turns a refusal into one plain message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        """Plugins load first, since their parameters become the subcommand's flags."""
        if args[0] in WITH_METHODS:
            from msgl_core import plugins

            plugins.load_installed()
            for path in _plugin_files.main(args[1:], standalone_mode=False):
                plugins.load_file(path)
        return super().resolve_command(ctx, args)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command = import_module(f"{__name__}.{cmd_name}").command
        if cmd_name in WITH_METHODS and PLUGIN not in command.params:
            command.params.append(PLUGIN)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may have no μ, as on Windows
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, MemoryError) as error:
            raise click.ClickException(message_for(error)) from error


@click.command(
    add_help_option=False,
    context_settings={"ignore_unknown_options": True, "allow_extra_args": True},
)
@click.option("--plugin", multiple=True, type=click.Path(exists=True, dir_okay=False))
def _plugin_files(plugin: tuple[str, ...]) -> tuple[str, ...]:
    return plugin


@click.group(cls=Commands)
@click.version_option(package_name="msgl")
def main() -> None:
    """Graph learning with polynomial kernels and Gershgorin metrics."""
