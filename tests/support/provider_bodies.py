"""Errors and replies in the shapes that providers give them. Each names its source."""

from tests.support.loopback import Http


def gemini_quota(quota, delay="1s"):
    """google.rpc.QuotaFailure and RetryInfo, as in google-gemini/gemini-cli issue 8437."""
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return Http(429, {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}})


def gemini_reply(text=None, finish="STOP"):
    """The Gemini API reference, GenerateContentResponse."""
    content = {"content": {"role": "model", "parts": [{"text": text}]}} if text else {}
    usage = {"promptTokenCount": 1000, "thoughtsTokenCount": 200, "totalTokenCount": 1200}
    body = {"candidates": [content | {"finishReason": finish, "index": 0}], "usageMetadata": usage}
    return Http(200, body | {"modelVersion": "gemini-2.5-flash"})


def anthropic_error(status, kind, message):
    """Anthropic's API reference, Errors."""
    return Http(status, {"type": "error", "error": {"type": kind, "message": message}})


def openai_error(status, kind, message, code=None):
    """OpenAI's guide, Error codes."""
    return Http(status, {"error": {"message": message, "type": kind, "param": None, "code": code}})


def vllm_cap_too_large(cap, window):
    """vLLM's OpenAI server, on validating a request's lengths."""
    message = (
        f"'max_tokens' or 'max_completion_tokens' is too large: {cap}. This model's maximum context length is "
        f"{window} tokens and your request has 7900 input tokens ({cap} > {window} - 7900)."
    )
    return Http(400, {"error": {"message": message, "type": "BadRequestError", "param": None, "code": 400}})


def ollama_reply(text, reason):
    """Ollama's docs/api.md, with the fields of both /api/generate and /api/chat."""
    said = {"response": text, "message": {"role": "assistant", "content": text}}
    return Http(
        200, said | {"model": "m", "done": True, "done_reason": reason, "prompt_eval_count": 9, "eval_count": 4}
    )


def bedrock_reply(text):
    """Amazon Bedrock's API reference, Converse."""
    output = {"message": {"role": "assistant", "content": [{"text": text}]}}
    usage = {"inputTokens": 9, "outputTokens": 4, "totalTokens": 13}
    return Http(200, {"output": output, "stopReason": "end_turn", "usage": usage, "metrics": {"latencyMs": 1}})


def responses_reply(*output):
    """OpenAI's API reference, the Response object."""
    head = {"id": "resp_1", "object": "response", "created_at": 1, "status": "completed", "model": "gpt-5-2025-08-07"}
    return Http(200, head | {"output": output, "usage": {"input_tokens": 9, "output_tokens": 4, "total_tokens": 13}})


def responses_text(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "msg_1", "status": "completed", "role": "assistant", "content": content}


GEMINI_KEY_EXPIRED = Http(
    400, {"error": {"code": 400, "message": "API key expired. Please renew the API key.", "status": "INVALID_ARGUMENT"}}
)
"""The Gemini API's guide to troubleshooting."""
