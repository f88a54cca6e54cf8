"""LiteLLM, loaded late and set up to say nothing and to fetch nothing."""

import gc
import logging
import os
from functools import cache
from typing import Any


@cache
def import_litellm() -> Any:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    # In its default mode LiteLLM loads any .env file that it finds above its own folder.
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    # Gateways drop a connection that is silent for some minutes, as that of a long call is.
    os.environ.setdefault("AIOHTTP_SO_KEEPALIVE", "true")
    import litellm

    litellm.telemetry = False
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    # Its own log would repeat providers' messages with the keys still in them.
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    # Otherwise the collector walks all that the big libraries have loaded, again and again, while calls are made.
    gc.freeze()
    return litellm


@cache
def silent_logging() -> Any:
    """LiteLLM's record of a call, without the costing and the payload for callbacks, which are half of its work."""
    import_litellm()
    from litellm.litellm_core_utils.litellm_logging import Logging

    class SilentLogging(Logging):
        def response_cost_calculator(self, *arguments: Any, **options: Any) -> None:
            return None

        async def async_success_handler(self, *arguments: Any, **options: Any) -> None:
            return None

    return SilentLogging
