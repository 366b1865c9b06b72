"""Tells scikit-build-core that the wheel depends on exactly the release of torch that it is built for."""

from importlib.metadata import version


def dynamic_metadata(field: str, settings: object = None) -> list[str]:
    release = version("torch").partition("+")[0]  # the library works with +cpu and +cu130 alike
    return [f"torch=={release}"]
