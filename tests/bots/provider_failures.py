"""How each imitated provider fails: a status and a body for each kind of failure.

The messages are shortened, with the telling words kept.
"""


def _error(status, message, **more):
    return status, {"error": {"message": message, **more}}


def _stopped(reason, **choice):
    return 200, {"choices": [{"finish_reason": reason, **choice}]}


def _google_quota(quota):
    details = [{"violations": [{"quotaId": quota}]}, {"retryDelay": "0.01s"}]
    status, body = _error(429, "You exceeded your current quota.", code=429, details=details)
    return status, [body]


OPENAI_CHAT = {
    "passing": _error(429, "Rate limit reached.", code="rate_limit_exceeded"),
    "no_credit": _error(429, "You exceeded your current quota.", code="insufficient_quota"),
    "too_long": _error(400, "Your input is too long.", code="context_length_exceeded"),
    "filtered": _stopped("stop", message={"content": None, "refusal": "I can't help."}),
}
OPENAI_RESPONSES = OPENAI_CHAT | {
    "passing": (
        200,
        {"status": "failed", "error": {"code": "server_error", "message": "Oops"}},
    ),
    "filtered": (
        200,
        {
            "status": "incomplete",
            "incomplete_details": {"reason": "content_filter"},
            "output": [],
        },
    ),
}
ANTHROPIC = {
    "passing": _error(529, "Overloaded", type="overloaded_error"),
    "no_credit": _error(400, "Your credit balance is too low.", type="invalid_request_error"),
    "too_long": _error(400, "prompt is too long: 201000 tokens > 200000 maximum"),
    "filtered": (
        200,
        {"content": [], "stop_reason": "refusal", "stop_details": {"category": "cyber"}},
    ),
}
GEMINI = {
    "passing": _google_quota("GenerateRequestsPerMinutePerProjectPerModel"),
    "no_credit": _google_quota("GenerateRequestsPerDayPerProjectPerModel"),
    "too_long": (400, [_error(400, "The count exceeds the maximum number of tokens.")[1]]),
    "filtered": _stopped("content_filter: PROHIBITED_CONTENT"),
    "garbled": _stopped("function_call_filter: MALFORMED_FUNCTION_CALL", message={}),
}
GROK = {
    "passing": (429, {"code": "Some resource has been exhausted", "error": "Too many."}),
    "no_credit": (429, {"error": "Your team has either used all available credits or ..."}),
    "too_long": (400, {"error": "This model's maximum prompt length is 131072."}),
    "filtered": (403, {"error": "Content violates usage guidelines."}),
}
GROQ = {
    "passing": _error(498, "Flex tier capacity exceeded."),
    "too_long": _error(413, "Request too large for model.", code="rate_limit_exceeded"),
    "garbled": _error(400, "Bad call.", code="tool_use_failed", failed_generation="<function"),
}
DEEPSEEK = {
    "passing": _stopped("insufficient_system_resource", message={"content": "I wi"}),
    "no_credit": _error(402, "Insufficient Balance"),
    "too_long": _error(400, "This model's maximum context length is 131072 tokens."),
    "filtered": _error(400, "Content Exists Risk"),
}
OPENROUTER = {
    "passing": _stopped("error", error={"code": 502, "message": "Provider disconnected."}),
    "no_credit": (200, _error(402, "You can only afford 12 tokens.", code=402)[1]),
    "too_long": _error(400, "Provider returned error", metadata={"raw": "prompt is too long"}),
    "filtered": _error(403, "It requires moderation.", metadata={"flagged_input": "PerDay"}),
    "garbled": _stopped("error", native_finish_reason="MALFORMED_FUNCTION_CALL", message={}),
}
MISTRAL = {
    "passing": (429, {"object": "error", "message": "Service tier capacity exceeded."}),
    "too_long": _stopped("model_length", message={"content": ""}),
}
OLLAMA = {
    "passing": _error(503, "server busy, please try again."),
    "garbled": _error(500, "error parsing tool call: raw='{', err=unexpected end"),
    "final": _error(500, "model requires more system memory than is available"),
}
LLAMA_CPP = {
    "passing": _error(503, "Loading model", type="unavailable_error"),
    "too_long": _error(400, "Try increasing it.", type="exceed_context_size_error"),
    "garbled": _error(500, "Failed to parse input at pos 13: <tool_call>"),
    "final": _error(500, "tools param requires --jinja flag"),
}
VLLM = {
    "passing": (500, {"object": "error", "message": "The engine is dead.", "code": 500}),
    "too_long": (400, {"object": "error", "message": "The maximum context length is 8192."}),
}
