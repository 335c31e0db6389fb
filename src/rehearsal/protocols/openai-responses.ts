import { type Content, openAiError, type Reply, textsOf, typedEvent, type Wire } from "./wire.ts";

interface Tool {
  type: string;
  name?: string;
  /** A namespace holds further tools. */
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  content?: string | { text?: string; encrypted_content?: string }[];
  call_id?: string;
  output?: Content;
  tools?: Tool[];
}

interface Body {
  instructions?: string;
  input?: Item[];
  tools?: Tool[];
  reasoning?: { effort?: string } | null;
}

export const openAiResponses: Wire = {
  route: "/v1/responses",
  reportsCacheWrites: false,

  read({ instructions, input = [], tools = [], reasoning }: Body) {
    const textsBy = (...roles: string[]): string[] =>
      input.flatMap((item) => (roles.includes(item.role ?? "") ? textsOf(item.content) : []));
    return {
      effort: reasoning?.effort ?? null,
      system: [...textsOf(instructions), ...textsBy("system", "developer")].join("\n"),
      userTexts: input.flatMap(userTextsOf),
      assistantTexts: textsBy("assistant"),
      toolResults: input.flatMap(({ call_id, output }) =>
        call_id && output !== undefined ? { callId: call_id, text: textsOf(output).join("\n") } : [],
      ),
      tools: namesOf([...tools, ...input.flatMap((item) => item.tools ?? [])]),
    };
  },

  stream(reply) {
    return [
      typedEvent("response.created", { response: { id: `resp_${reply.id}`, model: reply.model } }),
      ...reply.parts.flatMap((part, output_index) => {
        const item = itemOf(part, reply);
        const done = typedEvent("response.output_item.done", { output_index, item });
        if (part.type === "call") return done;
        return [
          typedEvent("response.output_item.added", { output_index, item: { ...item, content: [] } }),
          typedEvent("response.output_text.delta", {
            output_index,
            content_index: 0,
            item_id: item.id,
            delta: part.text,
          }),
          done,
        ];
      }),
      typedEvent("response.completed", { response: responseOf(reply) }),
    ];
  },

  whole: responseOf,
  errorBody: openAiError,
};

/** A subagent gets its task as another agent's message, which the scripted model leaves unencrypted. */
function userTextsOf({ type, role, content }: Item): string[] {
  if (type === "agent_message" && Array.isArray(content))
    return content.flatMap((block) => block.encrypted_content ?? []);
  return role === "user" ? textsOf(content) : [];
}

function namesOf(tools: Tool[]): string[] {
  return tools.flatMap((tool) => (tool.tools ? namesOf(tool.tools) : (tool.name ?? tool.type)));
}

function itemOf(part: Reply["parts"][number], reply: Reply): Record<string, unknown> {
  if (part.type === "text") {
    const phase = reply.parts.some(({ type }) => type === "call") ? "commentary" : "final_answer";
    const content = [{ type: "output_text", text: part.text }];
    return { type: "message", id: `msg_${part.id}`, role: "assistant", phase, content };
  }
  const call = { call_id: part.id, name: part.name, namespace: part.namespace };
  return typeof part.input === "string"
    ? { type: "custom_tool_call", id: `ctc_${part.id}`, ...call, input: part.input }
    : { type: "function_call", id: `fc_${part.id}`, ...call, arguments: JSON.stringify(part.input) };
}

function responseOf(reply: Reply): object {
  const { input, output, cacheRead } = reply.tokens;
  return {
    id: `resp_${reply.id}`,
    model: reply.model,
    status: "completed",
    output: reply.parts.map((part) => itemOf(part, reply)),
    usage: {
      input_tokens: input + cacheRead,
      input_tokens_details: { cached_tokens: cacheRead },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + cacheRead + output,
    },
  };
}
