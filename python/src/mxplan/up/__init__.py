"""mxplan as an engine of unified-planning: one-shot, anytime, repair and validation."""

from unified_planning.environment import Environment, get_environment

from ._engine import MxplanEngine

__all__ = ["MxplanEngine", "register"]


def register(environment: Environment | None = None) -> None:
    """Make the engine known by the name "mxplan"."""
    factory = get_environment(environment).factory
    if "mxplan" not in factory.engines:
        factory.add_engine("mxplan", __name__, MxplanEngine.__name__)
