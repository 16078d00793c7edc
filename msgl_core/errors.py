"""The one error that is meant for users' eyes, and what they are told of any other."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from traceback import format_exception


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause and what to change."""


@contextmanager
def damage_refused(message: str = "") -> Iterator[None]:
    """Each format's library has exceptions of its own for a file that is cut short or damaged."""
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(message_for(error)) from error
    except Exception as error:
        fault = f"The file is damaged, incomplete or protected by a password ({error})."
        raise InputError(message or f"{fault} Download or save it again.") from error


@dataclass(frozen=True)
class Failure:
    """An exception as users see it. Unlike some exceptions, it can cross between processes."""

    reason: str
    traceback: str = ""
    """Of an unexpected exception. It may quote the data or the host's paths, so it is for logs."""

    @classmethod
    def of(cls, exception: BaseException) -> Failure:
        if isinstance(exception, InputError):
            return cls(str(exception))
        if isinstance(exception, MemoryError):
            return cls("This needs more memory than is free. Use fewer rows or features.")
        return cls(
            f"This failed unexpectedly ({type(exception).__name__}). The log has details.",
            "".join(format_exception(exception)),
        )

    def log(self) -> None:
        if self.traceback:
            logging.getLogger("msgl_core").error("A run failed.\n%s", self.traceback.rstrip())


def message_for(exception: BaseException) -> str:
    """What to tell the user. An unexpected exception is logged, and its text is not shown."""
    failure = Failure.of(exception)
    failure.log()
    return failure.reason
