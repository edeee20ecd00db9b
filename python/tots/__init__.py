"""A text classifier that people can read.

    model = tots.TotsClassifier().fit(texts, labels)   # also TotsRegressor and SeriesTransformer
    model.predict(texts)
    tots.load("verse").explain(poem)

The three estimators need scikit-learn. Nothing else does.
"""

from importlib import import_module

from ._tots import __version__ as __version__

# The command starts through this file, so it imports nothing that is slow, not even `typing`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from .estimators import TotsClassifier as TotsClassifier
    from .estimators import TotsRegressor as TotsRegressor
    from .explanation import Explanation as Explanation
    from .explanation import Region as Region
    from .model import Model as Model
    from .model import NoLabelWarning as NoLabelWarning
    from .model import Pattern as Pattern
    from .model import TotsWarning as TotsWarning
    from .model import load as load
    from .transformer import SeriesTransformer as SeriesTransformer
else:
    _PLAIN = {
        "Explanation": "explanation",
        "Region": "explanation",
        "Model": "model",
        "NoLabelWarning": "model",
        "Pattern": "model",
        "TotsWarning": "model",
        "load": "model",
    }
    _ESTIMATORS = {"TotsClassifier": "estimators", "TotsRegressor": "estimators", "SeriesTransformer": "transformer"}

    def _usable() -> dict[str, str]:
        """Each name that can be imported here, with its module."""
        from importlib.util import find_spec

        return _PLAIN | _ESTIMATORS if find_spec("sklearn") else _PLAIN

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return sorted(_usable())
        if name not in _PLAIN | _ESTIMATORS:
            raise AttributeError(f"module 'tots' has no attribute {name!r}")
        if name not in _usable():
            raise ImportError(f"tots.{name} needs scikit-learn; run `pip install scikit-learn`", name="sklearn")
        globals()[name] = getattr(import_module(f".{_usable()[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted([*_usable(), "__version__"])
