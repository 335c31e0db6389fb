import { type Content, type Reply, textsOf, typedEvent, type Wire } from "./wire.ts";

interface Body {
  system?: Content;
  messages?: { role: string; content: string | { text?: string; tool_use_id?: string; content?: Content }[] }[];
  tools?: { name: string }[];
  output_config?: { effort?: string };
}

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropicMessages: Wire = {
  route: "/v1/messages",
  reportsCacheWrites: true,

  read({ system, messages = [], tools = [], output_config }: Body) {
    const textsBy = (role: string): string[] =>
      messages.flatMap((message) => (message.role === role ? textsOf(message.content) : []));
    return {
      effort: output_config?.effort ?? null,
      system: [...textsOf(system), ...textsBy("system")].join("\n"),
      userTexts: textsBy("user"),
      assistantTexts: textsBy("assistant"),
      toolResults: messages
        .flatMap(({ content }) => (typeof content === "string" ? [] : content))
        .flatMap((block) =>
          block.tool_use_id ? { callId: block.tool_use_id, text: textsOf(block.content).join("\n") } : [],
        ),
      tools: tools.map((tool) => tool.name),
    };
  },

  stream(reply) {
    const { stop_reason, usage, ...message } = messageOf(reply);
    return [
      typedEvent("message_start", { message: { ...message, content: [], stop_reason: null, usage } }),
      ...message.content.flatMap((block, index) => {
        const [empty, delta] =
          block.type === "text"
            ? [{ text: "" }, { type: "text_delta", text: block.text }]
            : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
        return [
          typedEvent("content_block_start", { index, content_block: { ...block, ...empty } }),
          typedEvent("content_block_delta", { index, delta }),
          typedEvent("content_block_stop", { index }),
        ];
      }),
      typedEvent("message_delta", { delta: { stop_reason, stop_sequence: null }, usage }),
      typedEvent("message_stop"),
    ];
  },

  whole: messageOf,

  errorBody: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
};

interface Message {
  id: string;
  type: "message";
  role: "assistant";
  model: string;
  content: ({ type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: unknown })[];
  stop_reason: "tool_use" | "end_turn";
  usage: Record<string, number>;
}

function messageOf({ id, model, parts, tokens }: Reply): Message {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: parts.map((part) =>
      part.type === "text"
        ? { type: "text", text: part.text }
        : { type: "tool_use", id: part.id, name: part.name, input: part.input },
    ),
    stop_reason: parts.some((part) => part.type === "call") ? "tool_use" : "end_turn",
    usage: {
      input_tokens: tokens.input,
      output_tokens: tokens.output,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite,
    },
  };
}
