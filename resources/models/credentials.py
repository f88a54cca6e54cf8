"""Whether a provider can be signed in to, as far as that is known without a call."""

import os
from importlib.util import find_spec
from typing import Any

from flawline.errors import RefusedInput
from resources.models.catalog import Model

_AZURE_KEYS = ("AZURE_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_AD_TOKEN", "AZURE_OPENAI_AD_TOKEN", "AZURE_CLIENT_ID")


def check_credentials(model: Model, provider: str, litellm: Any) -> None:
    """Raises `RefusedInput` with what to install or to set."""
    variable, has_endpoint = model.settings.api_key_env, model.settings.api_base or model.endpoint_from_environment
    if variable and not os.environ.get(variable):
        raise _lacks(model, f"a key in {variable}")
    if provider.startswith("vertex_ai") and not (find_spec("google") and find_spec("google.auth")):
        raise RefusedInput(
            f"The model {model.name} signs in to Vertex AI with google-auth, which is not installed. Install "
            "flawline[vertex], or use a gemini/… id with a key in GEMINI_API_KEY."
        )
    if provider == "azure":
        if not (variable or any(map(os.environ.get, _AZURE_KEYS))):
            raise _lacks(model, "a key in AZURE_API_KEY, or a token in AZURE_AD_TOKEN")
        if not (has_endpoint or os.environ.get("AZURE_OPENAI_ENDPOINT")):
            raise _lacks(model, "its resource's address in api_base or AZURE_API_BASE")
    elif not (variable or has_endpoint):
        missing = litellm.validate_environment(model.settings.id)["missing_keys"]
        # Clouds have other ways to sign in, which LiteLLM's list does not know of.
        if missing and all(name.endswith("_API_KEY") for name in missing):
            raise _lacks(model, f"a key in {missing[0]}")


def _lacks(model: Model, what: str) -> RefusedInput:
    return RefusedInput(f"The model {model.name} needs {what}, which is not set.")
