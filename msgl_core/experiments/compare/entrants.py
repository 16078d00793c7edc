"""A method with its settings, spelled like `pgml` or `pgml:classifier=msgl:P=5`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sklearn.base import BaseEstimator, is_classifier, is_regressor

from msgl_core.data.encoding import distinct_names
from msgl_core.errors import InputError
from msgl_core.experiments.compare.scikit_learn import ScikitLearn, title_of
from msgl_core.experiments.study import off_default, spelled
from msgl_core.methods.base import Method
from msgl_core.methods.registry import METHODS, method_named
from msgl_core.methods.regressor import GraphRegressor
from msgl_core.parameters import parameter_named, parameters_of


@dataclass(frozen=True, eq=False)
class Entrant:
    method: Method
    label: str
    spelling: str = ""
    """As `--methods` takes it, without the settings that all entrants have in common."""
    common: Mapping[str, Any] = field(default_factory=dict)
    """Those settings, where they are off this method's defaults."""

    @classmethod
    def parse(cls, spelling: str, common: Mapping[str, str] | None = None) -> Entrant:
        """Of the `common` settings, it takes those that its method has."""
        name, *settings = (part.strip() for part in spelling.split(":"))
        method = method_named(name)
        specs = parameters_of(method)
        values = {k: specs[k].parse(text) for k, text in (common or {}).items() if k in specs}
        own = {}
        for setting in settings:
            key, _, text = (part.strip() for part in setting.partition("="))
            spec = parameter_named(key, specs, method.title)
            own[spec.name] = spec.parse(text)
        return cls.with_settings(method(**values | own), {k: own[k] for k in specs if k in own})

    @classmethod
    def with_settings(cls, method: Method, own: Mapping[str, Any]) -> Entrant:
        """`own` are the settings that set it apart, which its label and spelling name."""
        label, rest = method.title, dict(own)
        if follower := METHODS.get(rest.get("classifier", "")):
            label += f" + {follower.title}"
            del rest["classifier"]
        if rest:
            label += f" ({', '.join(spelled(rest))})"
        return cls(method, label, ":".join([method.name, *spelled(own)]), off_default(method, own))

    @classmethod
    def of(cls, model: Any, common: Mapping[str, str] | None = None) -> Entrant:
        """From a spelling, a method, or any scikit-learn classifier, regressor or pipeline."""
        if isinstance(model, cls):
            return model
        if isinstance(model, str):
            return cls.parse(model, common)
        if isinstance(model, GraphRegressor):
            model = model._method()
        if isinstance(model, Method):
            return cls.with_settings(model, off_default(model))
        if isinstance(model, BaseEstimator) and (is_classifier(model) or is_regressor(model)):
            return cls(ScikitLearn(estimator=model), title_of(model))
        raise InputError(
            f"{model!r} cannot be compared. Give a method's name, or an instance of a classifier "
            "or regressor."
        )

    @cached_property
    def key(self) -> str:
        """Equal for entrants with equal results."""
        return self.method.key


def entrants(models: Any, common: Mapping[str, str] | None = None) -> list[Entrant]:
    """One for the model, or for each of several, without repeats. A mapping gives their labels."""
    if isinstance(models, str | BaseEstimator):
        models = [models]
    if isinstance(models, Mapping):
        return [replace(Entrant.of(each, common), label=label) for label, each in models.items()]
    every = (Entrant.of(model, common) for model in models)
    distinct = {(each.label, each.key): each for each in every}.values()
    labels = distinct_names((each.label for each in distinct), "{} ({})")
    return [replace(each, label=label) for each, label in zip(distinct, labels, strict=True)]
