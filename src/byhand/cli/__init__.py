"""The command line: parse, call the public function, report. Each module here holds some commands."""

import atexit
import gc
import io
import os
import pkgutil
import signal
import sys
from importlib import import_module
from typing import NoReturn

import click

from byhand.errors import ByhandError, InputError, TopicError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="byhand")
def byhand() -> None:
    """Worked examples, practice sheets and exams in which every printed line is true on a calculator.

    \b
    Examples:
      byhand list
      byhand solve precision-recall-f1 tp=6 fp=2 fn=4 tn=8
      byhand sheet softmax k-means -o practice
      byhand site -o site
    """


for _module in pkgutil.iter_modules(__path__):
    for _command in vars(import_module(f"{__name__}.{_module.name}")).values():
        if isinstance(_command, click.Command):
            byhand.add_command(_command)


def _stop(message: str, status: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(status)


def _drop_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _prepare_process() -> None:
    atexit.register(gc.freeze)  # spares a last collection over all of sympy
    gc.set_threshold(500_000)  # imports and solutions make many objects and few cycles
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # not under nohup
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main() -> None:
    """Run a command. A user's mistake exits 2 and any other known failure 1, with no traceback."""
    if sys.stdout is None:
        _stop("Error: standard output is closed. Send it to a file, or to the null device.", 1)
    _prepare_process()
    try:
        status = byhand.main(prog_name="byhand", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _stop("Interrupted. No file was left half written.", 130)
    except ByhandError as error:
        _stop(f"Error: {error}", 2 if isinstance(error, InputError | TopicError) else 1)
    except OSError as error:
        _drop_output()
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _stop(f"Error: {error.filename or 'the output cannot be written'}: {error.strerror}.", 1)
    sys.exit(status)
