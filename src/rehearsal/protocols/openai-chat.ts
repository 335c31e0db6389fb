import { type Content, openAiError, type Reply, textsOf, type Wire } from "./wire.ts";

interface Body {
  messages?: { role: string; content?: Content; tool_call_id?: string }[];
  tools?: { function: { name: string } }[];
  reasoning_effort?: string;
}

export const openAiChat: Wire = {
  route: "/v1/chat/completions",
  reportsCacheWrites: false,

  read({ messages = [], tools = [], reasoning_effort }: Body) {
    const textsBy = (...roles: string[]): string[] =>
      messages.flatMap((message) => (roles.includes(message.role) ? textsOf(message.content) : []));
    return {
      effort: reasoning_effort ?? null,
      system: textsBy("system", "developer").join("\n"),
      userTexts: textsBy("user"),
      assistantTexts: textsBy("assistant"),
      toolResults: messages.flatMap(({ tool_call_id, content }) =>
        tool_call_id ? { callId: tool_call_id, text: textsOf(content).join("\n") } : [],
      ),
      tools: tools.map((tool) => tool.function.name),
    };
  },

  stream(reply) {
    const { message, finish_reason } = choiceOf(reply);
    const chunks = [
      { choices: [{ index: 0, delta: message, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      { choices: [], usage: usageOf(reply) },
    ].map((fields) => JSON.stringify({ ...headOf(reply), object: "chat.completion.chunk", ...fields }));
    return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`);
  },

  whole: (reply) => ({
    ...headOf(reply),
    object: "chat.completion",
    choices: [{ index: 0, ...choiceOf(reply) }],
    usage: usageOf(reply),
  }),

  errorBody: openAiError,
};

function headOf({ id, model }: Reply): object {
  return { id: `chatcmpl-${id}`, created: Math.floor(Date.now() / 1000), model };
}

function choiceOf({ parts }: Reply): { message: object; finish_reason: string } {
  const content = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n") || null;
  const calls = parts
    .filter((part) => part.type === "call")
    .map(({ id, name, input }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
  return calls.length > 0
    ? { message: { role: "assistant", content, tool_calls: calls }, finish_reason: "tool_calls" }
    : { message: { role: "assistant", content }, finish_reason: "stop" };
}

function usageOf({ tokens: { input, output, cacheRead } }: Reply): object {
  return {
    prompt_tokens: input + cacheRead,
    prompt_tokens_details: { cached_tokens: cacheRead },
    completion_tokens: output,
    total_tokens: input + cacheRead + output,
  };
}
