"""What a provider's error means for the run."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from resources.models.backend import CallFailed

_TOO_LONG = re.compile(
    r"context[ _](?:length|window|size)|(?:prompt|input|request) is too long|too many (?:input )?tokens|"
    r"maximum (?:prompt|model) length|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_BLOCKED = re.compile(r"content[ _](?:filter|policy|management)|moderation|safety system|usage polic", re.IGNORECASE)
# Not "exceeded your current quota", which Gemini also says of a minute's limit.
_NO_CREDIT = re.compile(
    r"insufficient[ _](?:quota|credit|funds|balance)|credit balance|billing_hard|specified (?:\w+ )?API usage limits",
    re.IGNORECASE,
)
_DAILY_QUOTA = re.compile(r"per[ _-]?day", re.IGNORECASE)
_OVER_ANY_MINUTE = re.compile(r"request too large", re.IGNORECASE)
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such|not a valid) model|model\b[^.]{0,80}\b(?:not exist|not found)|"
    r"provider not provided|api[ _]key[ _](?:not valid|expired|invalid)|"
    r"(?:invalid|incorrect|missing)[ _](?:\w+ )?api[ _]key",
    re.IGNORECASE,
)
_CAP_TOO_LARGE = re.compile(r"max_(?:completion_)?tokens'? is too large: (\d+)|\((?:\d+ in the messages, )(\d+) in the")
_WINDOW = re.compile(r"context length is (\d+)")
_RETRY_DELAY = re.compile(r"""retryDelay\W{1,8}(\d+(?:\.\d+)?)s|(?:try again|retry) in (\d+(?:\.\d+)?) ?s""", re.I)
_ADVICE_FOR_LITELLM = re.compile(r"\s*To drop (?:these|unsupported params).*", re.DOTALL)
_GAVE_UP_WAITING = (408, 499, 502, 504, *range(520, 528))
"""A gateway's statuses, behind which the model may have gone on working."""
_NEVER_SENT = ("ConnectError", "ConnectTimeout", "UnsupportedParamsError")
_MAX_MESSAGE_CHARS, _MAX_BODY_CHARS = 2000, 20_000


def classify(error: Exception, params: Iterable[str]) -> CallFailed:
    kind, code, response = type(error).__name__, getattr(error, "status_code", None), _http_response(error)
    said = re.sub(r"^(?:litellm\.\w+: )+", "", str(error).partition("Traceback (most recent")[0]).strip()
    message = f"{kind}{f' ({code})' if code else ''}: {said[:_MAX_MESSAGE_CHARS]}"
    if kind == "UnsupportedParamsError":
        return CallFailed(f"{_ADVICE_FOR_LITELLM.sub('', said)} Take that setting out of params.", "stop")
    # LiteLLM keeps only a part of some bodies, and the cause may stand in any field.
    evidence = f"{said[:_MAX_BODY_CHARS]} {_body_of(response)}"
    failure = failure_of(kind, code, message, evidence, params)
    failure.retry_after_s = _retry_after(error, response, evidence)
    failure.may_be_billed = failure.remedy == "retry" and _may_be_billed(error, response)
    return failure


def failure_of(kind: str, code: int | None, message: str, evidence: str, params: Iterable[str]) -> CallFailed:
    """`evidence` is all that the provider said, and `message` what the user is told."""
    is_refusal = code in (400, 403, 413, 422)
    if code == 402 or _NO_CREDIT.search(evidence):
        return CallFailed(f"{message} The account is out of credit, or at its spending limit.", "stop")
    if code == 429:
        return _rate_limit(message, evidence)
    if is_refusal and _is_cap_at_fault(evidence):
        return CallFailed(f"{message} Lower max_tokens in the model's params.", "stop")
    if kind == "ContextWindowExceededError" or code == 413 or (is_refusal and _TOO_LONG.search(message)):
        return CallFailed(message, "give_up", "too_long")
    if kind == "ContentPolicyViolationError" or (is_refusal and _BLOCKED.search(message)):
        return CallFailed(message, "give_up", "blocked")
    if code in (401, 403, 404) or (is_refusal and _NO_MODEL.search(evidence)):
        return CallFailed(message, "stop")
    named = [name for name in params if re.search(rf"\b{re.escape(name)}\b", message)]
    if is_refusal and named:
        return CallFailed(f"{message} Change {named[0]} in params, or take it out.", "stop")
    # LiteLLM reports an error in the body of a 200 as 422, so that is retried too.
    return CallFailed(message, "give_up" if code == 400 else "retry")


def _rate_limit(message: str, evidence: str) -> CallFailed:
    if _DAILY_QUOTA.search(evidence):
        return CallFailed(f"{message} The day's quota is used up: repeat the run tomorrow.", "stop")
    if _OVER_ANY_MINUTE.search(evidence):
        return CallFailed(message, "give_up", "too_long")
    return CallFailed(message, "wait")


def _is_cap_at_fault(evidence: str) -> bool:
    """Where the cap takes most of the window. A modest one is not to blame for one long prompt."""
    cap, window = _CAP_TOO_LARGE.search(evidence), _WINDOW.search(evidence)
    return cap is not None and (window is None or 2 * int(cap[1] or cap[2]) > int(window[1]))


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _http_response(error: Exception) -> Any:
    """The one that came over the wire, if any did. LiteLLM makes up those of its own errors."""
    refusals = (each for each in _chain(error) if type(each).__name__.endswith("HTTPStatusError"))
    return getattr(next(refusals, None), "response", None)


def _body_of(response: Any) -> str:
    with suppress(AttributeError, RuntimeError):  # There is none, or it is a stream that was not read.
        return str(response.text[:_MAX_BODY_CHARS])
    return ""


def _may_be_billed(error: Exception, response: Any) -> bool:
    if response is not None:
        return response.status_code in _GAVE_UP_WAITING
    return not any(type(each).__name__ in _NEVER_SENT for each in _chain(error))


def _retry_after(error: Exception, response: Any, evidence: str) -> float | None:
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    written = next((value for name, value in headers.items() if name.lower() == "retry-after"), "")
    if re.fullmatch(r"\d+(?:\.\d+)?", written):
        return float(written)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(written) - datetime.now(UTC)).total_seconds()
    return max((float(field or words) for field, words in _RETRY_DELAY.findall(evidence)), default=None)
