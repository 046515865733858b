"""What the checks need from a framework, with defaults for what it lacks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from adbook.check.finding import Status
from adbook.check.subject.trees import Opened
from adbook.check.text.causes import Cause

T = TypeVar("T")
Arrays = Sequence[Any]
Function = Callable[..., Arrays]  # from arrays to a list of arrays
Pullback = Callable[[Arrays], Arrays]
Errors = Sequence[tuple[str, Status, Cause]]
# A dense array that stands for an argument, and the way back to the argument.
View = tuple[Any, Callable[[Any], Any]]


class Held(NamedTuple):
    """A tensor that a module holds, or that f captures."""

    tensor: Any
    name: str
    position: int | None  # of the argument that holds its module
    trains: bool


class Modules:
    """The mutable modules of a call. A framework with none uses this class."""

    def __init__(self) -> None:
        self.tensors: list[Held] = []
        self.installed: Arrays = ()
        self.out_of_reach: list[Any] = []  # they train, and cannot be swapped

    def recognises(self, value: Any) -> bool:
        return False

    def add(
        self, module: Any, name: str, position: int | None, trains: bool
    ) -> None:
        """List a module's parameters and buffers in `tensors`."""

    def install(self, tensors: Arrays) -> None:
        """Put these in the place of `tensors`."""

    def in_mode(self, training: bool) -> AbstractContextManager[bool]:
        """Put every module in one mode for a while. Say if any changes."""
        return nullcontext(False)

    def discover(self, call: Callable, roots: dict, trains: bool) -> None:
        """Make a call, and add the modules and tensors that it uses."""


def under_test(method: Callable[..., T]) -> Callable[..., T]:
    """Make a backend's method go through `run`."""

    @wraps(method)
    def marked(self: "Backend", *args: Any) -> T:
        return self.run(partial(method, self, *args))

    return marked


class Backend(ABC):
    """One framework, for one call. A complex number counts as two reals."""

    ERRORS: Errors = ()  # a pattern in an error, and what it means
    LAYOUTS: Sequence[Callable] = ()  # other ways to lay values out in memory
    GENERATORS: tuple[type, ...] = ()
    MARKS = False  # whether an array says that it wants a gradient
    TRACES = False  # whether it compiles quickly, and transposes JVPs
    ranks = 1  # how many processes make the call together

    def run(self, action: Callable[[], T]) -> T:
        """Run code under test. An error that comes through here is its own."""
        with self.guard():
            return action()

    def guard(self) -> AbstractContextManager:
        """Return the context in which code under test runs."""
        return nullcontext()

    @abstractmethod
    def isolated(self, args: tuple) -> AbstractContextManager[Modules]:
        """Allow differentiation, and restore settings and modules on exit."""

    def random_state(self) -> Any:
        return None

    def set_random_state(self, state: Any) -> None:
        return None

    def alone(self) -> "Backend":
        """Return a backend for calls that involve no other process."""
        return self

    def other_loss(self) -> Cause | None:
        """Switch to the other way of counting the ranks' losses, if any."""
        return None

    def allows_either_loss(self) -> bool:
        """Say whether the arguments leave open how the losses count."""
        return False

    # Containers

    def is_own(self, value: Any) -> bool:
        """Say whether this is an array or a module of the framework."""
        return self.is_array(value)

    @abstractmethod
    def open_node(self, node: Any) -> Opened | None:
        """Open a container that is registered with the framework."""

    def is_model(self, node: Any) -> bool:
        """Say whether this is an immutable module, which is a container."""
        return False

    def trains(self, leaf: Any, holder: Any) -> bool:
        """Say whether this leaf of such a module is a parameter."""
        return False

    def in_mode(self, model: Any, training: bool) -> Any:
        """Return a copy of such a module, for training or for evaluation."""
        return model

    def views(self, leaves: Sequence) -> dict[int, View]:
        """Return views of the sparse or distributed leaves, by index."""
        return {}

    def dense(self, output: Any) -> Any:
        """Return the whole of an output that is sparse or distributed."""
        return output

    # Arrays

    @abstractmethod
    def is_array(self, leaf: Any) -> bool: ...

    @abstractmethod
    def is_inexact(self, leaf: Any) -> bool:
        """Say whether this is a floating or complex array."""

    @abstractmethod
    def is_discrete(self, leaf: Any) -> bool:
        """Say whether this is a plain array of integers or booleans."""

    @abstractmethod
    def is_complex(self, array: Any) -> bool: ...

    def is_dense(self, array: Any) -> bool:
        return True

    @abstractmethod
    def has_values(self, array: Any) -> bool: ...

    def is_marked(self, array: Any) -> bool:
        """Say whether the caller asked for this array's gradient."""
        return False

    def marked_like(self, array: Any, like: Any) -> Any:
        return array

    @abstractmethod
    def epsilon(self, array: Any) -> float: ...

    @abstractmethod
    def copy(self, array: Any) -> Any: ...

    @abstractmethod
    def to_numpy(self, array: Any) -> np.ndarray:
        """Return the values, perhaps without a copy, in a dtype of NumPy's."""

    @abstractmethod
    def from_numpy(self, values: np.ndarray, like: Any) -> Any:
        """Make an array with the dtype and the placement of `like`."""

    @abstractmethod
    def adopt(self, value: Any, peer: Any) -> Any:
        """Make a number or a NumPy array an array, to go with `peer`."""

    @abstractmethod
    def cast(self, array: Any, dtype: str) -> Any: ...

    @abstractmethod
    def double_precision(self) -> AbstractContextManager:
        """Return a context in which f can compute in float64 throughout."""

    def broadcast_one(self, like: Any) -> Any:
        """Return ones, as the gradient of a sum hands them over."""
        return self.from_numpy(np.ones(like.shape), like)

    @abstractmethod
    def stack(self, arrays: Arrays, axis: int) -> Any: ...

    # Transformations

    def quickly(self, key: Hashable, f: Function, *arrays: Any) -> Arrays:
        """Return f(*arrays), by a program that may be kept under `key`."""
        return f(*arrays)

    def cache_safe(self, f: Function) -> Function:
        """Return f, such that tracing leaves no tracer in its caches."""
        return f

    @abstractmethod
    def pullback(
        self, f: Function, xs: Arrays
    ) -> tuple[Arrays, Arrays, Pullback]:
        """Start the everyday reverse mode: inputs used, outputs, pullback."""

    def vjp(self, f: Function, xs: Arrays, us: Arrays) -> Arrays:
        """Reverse mode as a transformation, which composes with others."""
        return self.pullback(f, xs)[2](us)

    @abstractmethod
    def jvp(
        self, f: Function, xs: Arrays, vs: Arrays
    ) -> tuple[Arrays, Arrays]: ...

    @abstractmethod
    def vmap(self, f: Function, xs: Arrays, axes: Sequence[int]) -> Arrays: ...

    @abstractmethod
    def compiled(
        self, f: Function, xs: Arrays, us: Arrays, compiler: str
    ) -> list[Arrays]:
        """Return the outputs then the VJP, for each way to compile them."""

    @abstractmethod
    def checkpointed(self, f: Function) -> Function: ...

    def autocast(self, f: Function) -> Function | None:
        """Return f with its forward pass in mixed precision."""
        return None

    def shifted_in_place(self, f: Function) -> Function | None:
        """Return f with 1 added in place to its outputs."""
        return None

    def check_fake_kernels(self, f: Function, xs: Arrays, us: Arrays) -> int:
        """Raise if an operator belies its fake kernel. Count the operators."""
        return 0

    # What a derivative is made of

    @abstractmethod
    def live_outputs(self, f: Function, xs: Arrays) -> list[bool]:
        """Say which outputs the framework takes to depend on xs."""

    def needs_every_input(self, f: Function, xs: Arrays) -> bool:
        """Say whether the framework drops gradients if an input is frozen."""
        return False

    @abstractmethod
    def rules(self, f: Function, xs: Arrays) -> set[Hashable]:
        """Return the custom rules between xs and the outputs."""

    def is_built_in(self, f: Function, xs: Arrays) -> bool:
        """Say whether all of f's derivative is surely the framework's work."""
        return False

    @abstractmethod
    def branches(self, f: Function, xs: Arrays) -> bool:
        """Say whether f chooses between values, as `where` does."""

    def controls(self, f: Function, xs: Arrays) -> Sequence[tuple]:
        """Return right rules of the styles in f, each as (cause, g, args)."""
        return []

    @abstractmethod
    def departures(self, f: Function, xs: Arrays) -> list[str]:
        """Name f's built-ins that differ from finite differences by design."""

    def padding_rows(self, f: Function, xs: Arrays) -> dict[int, int]:
        """Return the row of each embedding table that is meant to stay put."""
        return {}

    @abstractmethod
    def numbers(self, f: Function, xs: Arrays) -> list[np.ndarray]:
        """List the arrays and constants from which f may build a mask."""

    @abstractmethod
    def hands_addresses(self, f: Function, xs: Arrays, us: Arrays) -> bool:
        """Say whether either pass runs code that may not check its bounds."""

    def draws_from_other_keys(self, f: Function, xs: Arrays) -> bool:
        """Say whether the backward pass draws what the forward did not."""
        return False

    def rule_gradients(self, f: Function, xs: Arrays, us: Arrays) -> Arrays:
        """Return the gradients that custom rules give, as best is known."""
        return self.vjp(f, xs, us)

    def sums_in_half(self, f: Function, xs: Arrays) -> bool:
        """Say whether the framework's own long sums spoil those gradients."""
        return False

    def outliving(self, f: Function, xs: Arrays, us: Arrays) -> list | None:
        """Name the arrays that rules still hold after the backward pass."""
        return None
