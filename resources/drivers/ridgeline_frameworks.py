"""PyTorch and JAX behind one interface. Neither is imported until it is chosen."""

from __future__ import annotations

import abc
import contextlib
import importlib
import importlib.util
import os
import platform
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ridgeline_driver import Call, Json, Refusal, WrongUsage, describe

RANDOM_INTEGERS = 100


def is_installed(module: str) -> bool:
    return module in sys.modules or importlib.util.find_spec(module) is not None


def require(module: str, purpose: str) -> Any:
    if not is_installed(module):
        raise Refusal(
            f"{purpose} needs {module}, which {sys.executable} lacks. "
            "Install it, or name another interpreter with --python"
        )
    try:
        return importlib.import_module(module)
    except Exception as error:
        raise Refusal(f"{module} is installed but cannot be imported: {describe(error)}") from error


def processor_name() -> str:
    name = platform.processor() or platform.machine()
    with contextlib.suppress(OSError):
        lines = Path("/proc/cpuinfo").read_text(errors="replace").splitlines()
        name = next((line.split(":", 1)[1].strip() for line in lines if line.startswith("model name")), name)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{name}, {cores} {'core' if cores == 1 else 'cores'}"


class Framework(abc.ABC):
    """Types go by NumPy's names: float32, bfloat16, int8."""

    backend: str
    version: str
    platform: str  # CPU, GPU, TPU or NPU
    device_name: str
    widens_defaults = False

    def facts(self) -> Json:
        return {
            key: getattr(self, key)
            for key in ("backend", "version", "platform", "device_name", "widens_defaults")
        }

    @abc.abstractmethod
    def seed(self, seed: int) -> None: ...

    @abc.abstractmethod
    def random(self, shape: Sequence[int], dtype: str) -> Any: ...

    @abc.abstractmethod
    def from_numpy(self, values: Any, dtype: str) -> Any: ...

    @abc.abstractmethod
    def wait(self, result: Any) -> None: ...

    @abc.abstractmethod
    def profiler(self, folder: Path) -> contextlib.AbstractContextManager[None]: ...

    @abc.abstractmethod
    def step(self, number: int) -> Any: ...

    @abc.abstractmethod
    def matmul(self, size: int, dtype: str, allows_tf32: bool) -> Call:
        """A product of two square matrices that allocates nothing."""

    @abc.abstractmethod
    def copy(self, size_bytes: int) -> Call:
        """A copy between two arrays of this size that allocates nothing."""


def dtype_of(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.")


def to_numpy(array: Any) -> Any:
    """A copy on the host. The narrow floats that NumPy lacks become float32, which holds them exactly."""
    numpy = require("numpy", "Comparing or converting arrays")
    is_narrow = hasattr(array, "dtype") and dtype_of(array).startswith(("bfloat", "float8", "float4"))
    if hasattr(array, "detach"):
        array = array.detach().cpu().resolve_conj()
        return numpy.array((array.float() if is_narrow else array).numpy())
    return numpy.array(array, dtype="float32" if is_narrow else None)


class Torch(Framework):
    def __init__(self, on_ascend: bool) -> None:
        self.backend = "msprof" if on_ascend else "torch"
        self.torch = require("torch", f"The {self.backend} back end")
        self.version = f"PyTorch {self.torch.__version__}"
        self.device, self.platform, self.device_name = "cpu", "CPU", processor_name()
        self.accelerator = None
        if on_ascend:
            require("torch_npu", "The msprof back end")
            if not self.torch.npu.is_available():
                raise Refusal("torch_npu finds no Ascend device. Use --backend torch for a CPU or GPU")
            self.accelerator, self.device, self.platform = self.torch.npu, "npu", "NPU"
        elif self.torch.cuda.is_available():
            self.accelerator, self.device, self.platform = self.torch.cuda, "cuda", "GPU"
        if self.accelerator:
            self.device_name = self.accelerator.get_device_name()

    def type_named(self, dtype: str) -> Any:
        found = getattr(self.torch, dtype, None)
        if not isinstance(found, self.torch.dtype):
            raise WrongUsage(f'PyTorch has no type "{dtype}". Some are float32, float16, bfloat16 and int64')
        return found

    def seed(self, seed: int) -> None:
        self.torch.manual_seed(seed)

    def random(self, shape: Sequence[int], dtype: str) -> Any:
        wanted = self.type_named(dtype)
        if not (wanted.is_floating_point or wanted.is_complex):
            values = self.torch.randint(2 if dtype == "bool" else RANDOM_INTEGERS, tuple(shape))
        else:
            values = self.torch.randn(tuple(shape), dtype=None if dtype.startswith("float8") else wanted)
        return values.to(wanted).to(self.device)

    def from_numpy(self, values: Any, dtype: str) -> Any:
        return self.torch.from_numpy(values).to(self.type_named(dtype)).to(self.device)

    def wait(self, result: Any) -> None:
        if self.accelerator:
            self.accelerator.synchronize()

    @contextlib.contextmanager
    def profiler(self, folder: Path) -> Iterator[None]:
        warnings.filterwarnings("ignore", ".*Profiler clears events")  # of schedules, and there is none
        with self.torch.profiler.profile():  # the first use sets the tracers up, which would slow a call
            self.wait(self.torch.ones(1, device=self.device) + 1)
        with self.torch.profiler.profile(record_shapes=True) as profile:
            yield
        folder.mkdir(parents=True, exist_ok=True)
        profile.export_chrome_trace(str(folder / "calls.pt.trace.json"))

    def step(self, number: int) -> Any:
        if self.backend == "msprof":
            return contextlib.nullcontext()
        return self.torch.profiler.record_function(f"ProfilerStep#{number}")

    def matmul(self, size: int, dtype: str, allows_tf32: bool) -> Call:
        left, right = self.random((size, size), dtype), self.random((size, size), dtype)
        is_integer = dtype == "int8"
        multiply = self.torch._int_mm if is_integer else self.torch.mm
        product = self.torch.empty_like(left, dtype=self.torch.int32 if is_integer else None)

        def call() -> Any:
            self.torch.set_float32_matmul_precision("high" if allows_tf32 else "highest")
            return multiply(left, right, out=product)

        return call

    def copy(self, size_bytes: int) -> Call:
        source = self.torch.ones(size_bytes // 4, dtype=self.torch.float32, device=self.device)
        target = source.clone()
        return lambda: target.copy_(source)


class Jax(Framework):
    backend = "jax"

    def __init__(self, purpose: str = "The jax back end") -> None:
        self.jax = require("jax", purpose)
        self.numpy = require("numpy", purpose)
        try:
            self.device = self.jax.devices()[0]
        except RuntimeError as error:
            raise Refusal(f"JAX finds no device: {describe(error)}") from error
        self.version = f"JAX {self.jax.__version__}"
        self.platform = self.device.platform.upper()
        self.device_name = processor_name() if self.platform == "CPU" else self.device.device_kind
        self.generator = self.numpy.random.default_rng(0)

    def type_named(self, dtype: str) -> Any:
        try:
            found = self.jax.numpy.dtype(getattr(self.jax.numpy, dtype))
        except (AttributeError, TypeError) as error:
            raise WrongUsage(f'JAX has no type "{dtype}". Some are float32, bfloat16 and int32') from error
        if found.name in ("float64", "int64", "uint64", "complex128"):
            self.widens_defaults |= not self.jax.config.jax_enable_x64
            self.jax.config.update("jax_enable_x64", True)  # or it would be narrowed without a word
        return found

    def seed(self, seed: int) -> None:
        self.generator = self.numpy.random.default_rng(seed % 2**64)

    def random(self, shape: Sequence[int], dtype: str) -> Any:
        if "int" in dtype or dtype == "bool":
            values = self.generator.integers(2 if dtype == "bool" else RANDOM_INTEGERS, size=tuple(shape))
        else:
            values = self.generator.standard_normal(
                tuple(shape), "float64" if dtype == "float64" else "float32"
            )
        if dtype.startswith("complex"):
            values = values + 1j * self.generator.standard_normal(tuple(shape))
        return self.from_numpy(values, dtype)

    def from_numpy(self, values: Any, dtype: str) -> Any:
        return self.jax.device_put(self.numpy.asarray(values).astype(self.type_named(dtype)))

    def wait(self, result: Any) -> None:
        self.jax.block_until_ready(result)

    @contextlib.contextmanager
    def profiler(self, folder: Path) -> Iterator[None]:
        options = {}
        if hasattr(self.jax.profiler, "ProfileOptions"):
            options["profiler_options"] = self.jax.profiler.ProfileOptions()
            options["profiler_options"].python_tracer_level = 0  # it would slow every call
        with self.jax.profiler.trace(str(folder), **options):
            yield

    def step(self, number: int) -> Any:
        return self.jax.profiler.StepTraceAnnotation("call", step_num=number)

    def into_one_buffer(self, function: Any, *arguments: Any) -> Call:
        """Each call gets the last one's result as the place for its own."""
        program = self.jax.jit(lambda _, *rest: function(*rest), donate_argnums=0, keep_unused=True)
        layout = self.jax.eval_shape(function, *arguments)
        result = self.jax.numpy.zeros(layout.shape, layout.dtype)

        def call() -> Any:
            nonlocal result
            result = program(result, *arguments)
            return result

        return call

    def matmul(self, size: int, dtype: str, allows_tf32: bool) -> Call:
        precision = "highest" if dtype == "float32" and not allows_tf32 else None
        result = "int32" if dtype == "int8" else None
        return self.into_one_buffer(
            lambda a, b: self.jax.lax.dot(a, b, precision=precision, preferred_element_type=result),
            self.random((size, size), dtype),
            self.random((size, size), dtype),
        )

    def copy(self, size_bytes: int) -> Call:
        return self.into_one_buffer(self.jax.numpy.copy, self.jax.numpy.ones(size_bytes // 4, "float32"))


def framework_named(backend: str) -> Framework:
    return Jax() if backend == "jax" else Torch(on_ascend=backend == "msprof")


def first_installed(*backends: str) -> str:
    for backend in backends:
        if is_installed(backend):
            return backend
    raise Refusal(
        f"{sys.executable} has neither {' nor '.join(backends)}. "
        "Install one, or name another interpreter with --python"
    )
