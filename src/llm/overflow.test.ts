import { expect, it } from "vitest";
import { faultInBody } from "./fault.js";

const kindOf = (message: string, status = 400) =>
  faultInBody({ error: { message, type: "invalid_request_error" } }, status).kind;

it.each([
  "The input (9001 tokens) is longer than the context length of this model (8192 tokens).",
  "Input length (9001 tokens) exceeds the maximum allowed length (8186 tokens). Use a shorter input.",
  "The decoder prompt (length 9001) is longer than the maximum model length of 8192.",
  "Requested token count exceeds the model's maximum context length of 8192 tokens.",
  "'max_tokens' is too large: 4096. The maximum context length is 8192 tokens and your request has 5000 input tokens.",
  "max_tokens must be at least 1, got -53.",
  "ValidationException: Input is too long for requested model.",
  "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens",
  "Input validation error: `inputs` must have less than 4096 tokens. Given: 5000",
  "litellm.ContextWindowExceededError: see the log",
  "prompt is too long: 210000 tokens > 200000 maximum",
  "input length and `max_tokens` exceed context limit: 199000 + 8192 > 200000",
  "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576).",
  "Unable to submit request because the input token count is 40000 but model only supports up to 32768.",
  "This model's maximum prompt length is 131072 but the request contains 140000 tokens.",
  "Please reduce the length of the messages or completion.",
  "too many tokens: size limit exceeded by 1200 tokens.",
  "Your request exceeded model token limit: 8192",
  "Range of input length should be [1, 30720]",
  "Prompt exceeds max length",
  "prompt token count of 70000 exceeds the limit of 64000",
  "Input tokens exceed the configured limit of 272000 tokens.",
  "The number of tokens to keep from the initial prompt is greater than the context length.",
  "the request exceeds the available context size, try increasing it",
  "Context size has been exceeded.",
  "The conversation does not fit in the context window.",
  "Sequence length 9001 is above the limit",
  "Prompt too large",
  "Malformed input request: expected maxLength: 42000, actual: 50000",
  "The context window of this model is 8192, got 9001",
  "max_tokens (4096) exceeds the remaining context window",
  "Token limit exceeded",
  "Invalid 'messages[4].content': string too long. Expected a string with maximum length 1048576.",
])("is meant by: %s", (message) => {
  expect([kindOf(message), kindOf(message, 422), kindOf(message, 500)]).toEqual(Array(3).fill("overflow"));
});

it.each([
  "max_tokens is too large: 100000. This model supports at most 16384 completion tokens.",
  "max_tokens: 100000 > 64000, which is the maximum allowed number of output tokens for this model",
  "max_tokens=100000 cannot be greater than max_model_len=32768. Please request fewer output tokens.",
  "Input validation error: `max_new_tokens` must be <= 1024. Given: 4096",
  "Input validation error: `temperature` must be strictly positive",
  "Invalid 'tools[3].function.description': string too long. Expected a string with maximum length 1024.",
  "Invalid 'messages[2].tool_calls[0].id': string too long. Expected a string with maximum length 40.",
  "Request too large for this model on tokens per minute (TPM): Limit 6000, Requested 9000, please reduce your message size.",
  "Too many tokens, please wait before trying again.",
  "rpc error: context deadline exceeded",
  "Request failed: out of memory while allocating a buffer for 512 tokens",
  "<html><body>The request has an invalid token</body></html>",
  "This model is no longer offered for requests of more than one choice",
  "The request took too long.",
  "The request was rejected: the access token has expired more than a day ago",
  "messages: text content blocks must be non-empty",
  "Request Entity Too Large",
])("is not meant by: %s", (message) => {
  expect(kindOf(message)).not.toBe("overflow");
});

it("is not read into what a model or a customer said", () => {
  const words = "Your message is too long for our context window.";
  expect(faultInBody(`{"choices":[{"message":{"reasoning_content":"${words}`, 200).kind).toBe("flaky");
  expect(faultInBody({ detail: [{ msg: "Field required", input: words }] }, 422).kind).toBe("rejected");
});
