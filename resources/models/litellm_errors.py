"""What a provider's error means for the run."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from resources.models.backend import CallFailed

_TOO_LONG = re.compile(
    r"context[ _](?:length|window|size)|(?:prompt|input|request) is too long|too many (?:input )?tokens|"
    r"maximum (?:prompt|model) length|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_BLOCKED = re.compile(r"content[ _](?:filter|policy|management)|moderation|safety system|usage polic", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient[ _](?:quota|credit|funds|balance)|credit balance|billing_hard", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such|not a valid) model|model\b[^.]{0,80}\b(?:not exist|not found)|"
    r"provider not provided|api key not valid|(?:invalid|incorrect|missing)[ _](?:\w+ )?api[ _]key",
    re.IGNORECASE,
)
_MAX_MESSAGE_CHARS = 2000


def classify(error: Exception, params: Iterable[str]) -> CallFailed:
    kind, code = type(error).__name__, getattr(error, "status_code", None)
    message = re.sub(r"^(?:litellm\.\w+: )+", "", str(error).partition("Traceback (most recent")[0]).strip()
    message = f"{kind}{f' ({code})' if code else ''}: {message[:_MAX_MESSAGE_CHARS]}"
    is_refusal = code in (400, 403, 413, 422)
    if code == 402 or _NO_CREDIT.search(message):
        return CallFailed(message, "stop")
    if kind == "ContextWindowExceededError" or code == 413 or (is_refusal and _TOO_LONG.search(message)):
        return CallFailed(message, "give_up", "too_long")
    if kind == "ContentPolicyViolationError" or (is_refusal and _BLOCKED.search(message)):
        return CallFailed(message, "give_up", "blocked")
    names_a_param = any(re.search(rf"\b{re.escape(name)}\b", message) for name in params)
    if code in (401, 403, 404) or kind == "UnsupportedParamsError":
        return CallFailed(message, "stop")
    if is_refusal and (names_a_param or _NO_MODEL.search(message)):
        return CallFailed(message, "stop")
    # LiteLLM reports an error in the body of a 200 as 422, so that is retried too.
    return CallFailed(message, "give_up" if code == 400 else "retry", retry_after_s=_retry_after(error))


def _retry_after(error: Exception) -> float | None:
    headers = getattr(error, "litellm_response_headers", None) or getattr(
        getattr(error, "response", None), "headers", {}
    )
    written = next((value for name, value in headers.items() if name.lower() == "retry-after"), "")
    if re.fullmatch(r"\d+(?:\.\d+)?", written):
        return float(written)
    try:
        return (parsedate_to_datetime(written) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return None
