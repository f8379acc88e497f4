"""The classes that a file may name. A name, once released, must keep its meaning."""

from importlib import import_module

_BY_MODULE = {
    "_scaling": "Scaling",
    "_series": "Layout",
    "baselines.gru": "GRU GRUKernel",
    "baselines.knowledge": "EmptyKernel KnowledgeOnly NoReservoir PassThrough",
    "coldstart.diffusion_maps": "DiffusionMaps",
    "coldstart.gaussian_kernel": "GaussianKernel",
    "coldstart.geometric_harmonics": "GeometricHarmonics",
    "coldstart.local_polynomial": "LocalPolynomial",
    "coldstart.starting_map": "StartingMap",
    "forecasting.closed_loop": "Bounds",
    "forecasting.differencing": "DifferencedKernel DifferencedReadout Differencing",
    "forecasting.forecaster": "Forecaster",
    "forecasting.recovery": "StateRecovery",
    "readouts.field": "FieldReadout",
    "readouts.neural": "NetworkReadout NeuralNetwork",
    "readouts.regressor": "RegressorReadout",
    "readouts.ridge": "LinearReadout",
    "reservoirs.esn": "ESN ESNKernel",
    "reservoirs.fields": "FieldKernel Sampling",
    "reservoirs.hybrid": "Hybrid HybridKernel",
    "reservoirs.knowledge": "CalledFlow",
    "reservoirs.local_states": "LocalStates",
    "reservoirs.ngrc": "NGRC NGRCKernel",
    "reservoirs.tcrc": "TCRC TCRCKernel",
    "reservoirs.weights": "DenseMatrix SparseMatrix",
    "reservoirs.wiring": "WiredKernel",
    "systems.barkley": "Barkley BarkleyFlow",
    "systems.base": "SteppingFlow",
    "systems.brusselator": "Brusselator BrusselatorField",
    "systems.fourier": "FastFourier MatrixFourier",
    "systems.kuramoto_sivashinsky": "KuramotoSivashinsky SpectralFlow",
    "systems.lorenz": "Lorenz LorenzField",
    "systems.mackey_glass": "MackeyGlass",
    "systems.ode": "Flow",
    "systems.rossler": "Rossler RosslerField",
}
_MODULES = {name: f"rcwidgets.{m}" for m, names in _BY_MODULE.items() for name in names.split()}
# Parts of scikit-learn that hold no model, and some of which have effects on import.
_NOT_MODELS = {"conftest", "datasets", "experimental", "externals", "tests", "utils"}


def name_of(kind: type) -> str:
    """Ours by name, scikit-learn's with their module, and any other as the user's."""
    if _MODULES.get(kind.__name__) == kind.__module__:
        return kind.__name__
    if kind.__module__.startswith("sklearn."):
        return f"{kind.__module__}.{kind.__name__}"
    return f"user:{kind.__name__}"


def class_named(name: str) -> type:
    module, _, short = name.rpartition(".")
    if not module:
        return getattr(import_module(_MODULES[name]), name)
    if module.startswith("sklearn.") and not _NOT_MODELS & set(module.split(".")):
        kind = getattr(import_module(module), short)
        if isinstance(kind, type) and kind.__module__ == module:
            return kind
    raise ValueError(f"{name} is not a class that a model may hold")
