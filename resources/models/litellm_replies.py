"""From LiteLLM's response to a completion, with no cost yet."""

from typing import Any

from flawline.records import Completion, Json, Status
from resources.models.backend import CallFailed
from schemas.stored.ledger import Billing

REASONING_FIELDS = ("reasoning_content", "reasoning_details", "reasoning_items")
"""Sent back with a tool call's result, and no part of the ledger's key."""
_REFUSE_REASONING = ("groq", "cerebras", "mistral")
_ANTHROPIC_CACHED_SHARE = 0.1
_STATUS_BY_FINISH: dict[str, Status] = {
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), "truncated"),
    **dict.fromkeys(("content_filter", "refusal", "safety", "recitation", "prohibited_content"), "blocked"),
}
_FAILED_FINISHES = ("error", "abort", "aborted", "cancelled", "network_error", "insufficient_system_resource")
_BOTCHED_TOOL_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL")


def completion_of(response: Any, body: Json, provider: str) -> Completion:
    """`body` is the provider's own, for what LiteLLM loses."""
    choice = response.choices[0]
    message, extra = choice.message, getattr(choice, "provider_specific_fields", None) or {}
    reasons = extra.get("native_finish_reason"), body.get("done_reason"), choice.finish_reason
    finishes = [str(reason).lower() for reason in reasons]
    if finishes[0] in _FAILED_FINISHES or extra.get("error"):
        cause = extra.get("error") or finishes[0]
        raise CallFailed(f"The provider broke off its reply ({cause}).", "retry", may_be_billed=True)
    status: Status = next((_STATUS_BY_FINISH[reason] for reason in finishes if reason in _STATUS_BY_FINISH), "ok")
    usage = getattr(response, "usage", None)
    # LiteLLM turns missing usage into zeros, and no prompt has zero tokens.
    tokens = (usage.prompt_tokens, usage.completion_tokens) if usage and usage.prompt_tokens else (None, None)
    version = body.get("modelVersion") or body.get("model")
    return Completion(
        status,
        message.content or "",
        reasoning=getattr(message, "reasoning_content", None) or None,
        message_fields=_to_send_back(message, provider),
        error="The provider's content filter stopped the reply." if status == "blocked" else None,
        input_tokens=tokens[0],
        output_tokens=tokens[1],
        model_version=version if body.get("object") == "response" else response.model,
    )


def _to_send_back(message: Any, provider: str) -> Json:
    fields = {
        "tool_calls": [call.model_dump(exclude_none=True) for call in message.tool_calls or ()],
        "thinking_blocks": getattr(message, "thinking_blocks", None),
    }
    if fields["tool_calls"] and not fields["thinking_blocks"] and provider not in _REFUSE_REASONING:
        given = message.model_dump(exclude_none=True)
        given |= given.get("provider_specific_fields") or {}
        fields |= {name: given.get(name) for name in REASONING_FIELDS}
    return {name: value for name, value in fields.items() if value}


def billing_of(response: Any, provider: str) -> Billing:
    usage = getattr(response, "usage", None)
    cached = getattr(getattr(usage, "prompt_tokens_details", None), "cached_tokens", None) or 0
    written = getattr(usage, "cache_creation_input_tokens", None) or 0
    return Billing(cached, _ANTHROPIC_CACHED_SHARE if cached and provider == "anthropic" else 1.0, written)


def botched_tool_call(body: Json) -> Any:
    """As an empty response, Gemini's word that its model wrote a call that cannot be read. LiteLLM raises for it."""
    from litellm import ModelResponse

    if not any(each.get("finishReason") in _BOTCHED_TOOL_CALLS for each in body.get("candidates") or ()):
        return None
    counts = body.get("usageMetadata") or {}
    prompt = counts.get("promptTokenCount", 0)
    output = counts.get("candidatesTokenCount", 0) + counts.get("thoughtsTokenCount", 0)
    usage = {"prompt_tokens": prompt, "completion_tokens": output, "total_tokens": prompt + output}
    choice = {"message": {"role": "assistant", "content": ""}, "finish_reason": "stop"}
    return ModelResponse(model=body.get("modelVersion"), choices=[choice], usage=usage)
