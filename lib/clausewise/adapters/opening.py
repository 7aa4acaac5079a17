"""Opening a model that is given as a file, a folder, a Hugging Face name or `module:name`."""

import os
import pkgutil
import re
import sys
from pathlib import Path
from typing import Any

from clausewise._utils.extras import require
from clausewise.adapters.loading import load_model

_MODEL_FILES = (".clausewise", ".yaml", ".yml", ".xlsx")
_PICKLES = (".pkl", ".pickle", ".joblib", ".pt", ".pth", ".bin")
_OBJECT_NAME = re.compile(r"[^\W\d][\w.]+:[^\W\d][\w.]*")


def is_saved_model(source: str | os.PathLike[str]) -> bool:
    """Tell a model file or rule file from a Hugging Face name or folder."""
    path = Path(source).expanduser()
    if not path.exists() and (path.suffix in _MODEL_FILES or path.is_absolute() or str(source)[:1] == "."):
        raise FileNotFoundError(f"There is no model at {source}.")
    return path.is_file()


def is_object_name(source: Any) -> bool:
    """Tell whether `source` has the form `module:name`."""
    return isinstance(source, str) and bool(_OBJECT_NAME.fullmatch(source)) and not Path(source).exists()


def is_hugging_face_source(source: Any) -> bool:
    """Tell whether `source` can only be the name or the folder of a Hugging Face model."""
    if not isinstance(source, str | os.PathLike) or is_object_name(source):
        return False
    return Path(source).suffix not in _PICKLES and not is_saved_model(source)


def open_model(model: Any) -> Any:
    """Load a model that is given by name or path, and wrap a Hugging Face one. Others pass unchanged."""
    if is_object_name(model):
        model = _import_object(model)
    named = isinstance(model, str | os.PathLike)
    if named and Path(model).suffix in _PICKLES:
        raise ValueError(
            f"{model} is a pickle, and opening one can run any code. If you trust it, load it in a Python "
            "file of your own and pass the object, or name it as module:name."
        )
    if named and is_saved_model(model):
        return load_model(model)
    is_pipeline = all(hasattr(model, name) for name in ("task", "model", "tokenizer", "postprocess"))
    is_network = hasattr(getattr(model, "config", None), "id2label") and hasattr(model, "save_pretrained")
    if not (named or is_pipeline or (is_network and not hasattr(model, "predict"))):
        return model
    require("neural", "A Hugging Face model")
    from clausewise.adapters.huggingface import HuggingFaceClassifier

    if named:
        return HuggingFaceClassifier.load(Path(model).expanduser().as_posix())
    return HuggingFaceClassifier.of_pipeline(model) if is_pipeline else HuggingFaceClassifier(model)


def _import_object(name: str) -> Any:
    """Import `module:name`, looking in the working folder first as `python -m` does."""
    module, _, attribute = name.partition(":")
    module = module.removesuffix(".py")
    folder = str(Path.cwd())
    sys.path.insert(0, folder)
    try:
        return pkgutil.resolve_name(f"{module}:{attribute}")
    except (ImportError, AttributeError) as error:
        raise ValueError(
            f"{name} cannot be imported: {error}. Give module:name, where module.py is in the working folder "
            "or installed."
        ) from error
    finally:
        sys.path.remove(folder)
