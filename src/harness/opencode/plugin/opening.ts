import type { Launch } from "../link.ts";
import type { Model, ModelRef, SessionInfo, TuiContext } from "./api.ts";

const MODELS_NAMED = 12;

/** Creates, resumes or forks the conversation, with the agent, model and effort asked for, and shows it. */
export async function openConversation(context: TuiContext, launch: Launch): Promise<string> {
  const sessions = context.client.session;
  const { id, action } = launch.conversation;
  const earlier = action === "create" ? undefined : await sessions.get({ sessionID: id });
  const agent = chooseAgent(context, launch, earlier);
  const model = chooseModel(context, launch, earlier?.model ?? agentModel(context, agent));

  let session = earlier ?? (await sessions.create({ id, agent, model, location: { directory: launch.cwd } }));
  if (action === "fork") session = await sessions.fork({ sessionID: id });
  const sessionID = session.id;
  if (session.agent !== agent) await sessions.switchAgent({ sessionID, agent });
  if (earlier) await sessions.switchModel({ sessionID, model });
  // A conversation keeps its folder, so a fork in a new worktree would edit the old one.
  if (session.location.directory !== launch.cwd) {
    await sessions.move({ sessionID, directory: launch.cwd });
    await context.client.experimental.session.wait({ sessionID });
  }
  await context.data.session.sync(sessionID);
  context.ui.router.navigate({ type: "session", sessionID });
  return sessionID;
}

/** The model that the user's settings give this agent, if any. */
export function agentModel(context: TuiContext, agent: string): ModelRef | undefined {
  return context.data.location.agent.list()?.find(({ id }) => id === agent)?.model;
}

function chooseAgent(context: TuiContext, launch: Launch, earlier?: SessionInfo): string {
  // The user's default comes first.
  const usable = (context.data.location.agent.list() ?? [])
    .filter(({ id, mode, hidden }) => mode !== "subagent" && !hidden && (id === "plan") === launch.plan)
    .map(({ id }) => id);
  const agent = usable.find((id) => id === earlier?.agent) ?? usable[0];
  if (agent) return agent;
  throw new Error(
    `OpenCode's settings disable its ${launch.plan ? "plan" : "build"} agent. Use another permission mode.`,
  );
}

function chooseModel(context: TuiContext, launch: Launch, preferred?: ModelRef): ModelRef {
  const models = context.data.location.model.list() ?? [];
  const current = context.ui.model.current();
  if (!current) throw new Error("OpenCode is not logged in to any provider. Run `opencode auth login`.");
  const usual =
    preferred && models.some((model) => nameOf(model) === nameOf(preferred))
      ? preferred
      : { providerID: current.providerID, id: current.modelID, variant: current.variant };

  const model = findModel(models, launch.model ?? nameOf(usual), usual.providerID);
  const efforts = model.variants.map(({ id }) => id);
  if (launch.effort && !efforts.includes(launch.effort)) {
    const offer = efforts.length > 0 ? `It offers: ${efforts.join(", ")}.` : "It offers none: leave out --effort.";
    throw new Error(`${nameOf(model)} has no effort "${launch.effort}" in OpenCode. ${offer}`);
  }
  const variant = launch.effort ?? (nameOf(model) === nameOf(usual) ? usual.variant : undefined);
  return { providerID: model.providerID, id: model.id, variant };
}

/** `wanted` is `provider/model`, or a bare id that only one provider, or the usual one, has. */
export function findModel(models: Model[], wanted: string, usualProvider: string): Model {
  const bare = models.filter(({ id }) => id === wanted);
  const found =
    models.find((model) => nameOf(model) === wanted) ??
    (bare.length === 1 ? bare[0] : bare.find(({ providerID }) => providerID === usualProvider));
  if (found) return found;
  if (bare.length > 1) throw new Error(`"${wanted}" could be ${bare.map(nameOf).join(" or ")}. Name one of them.`);
  const offer = models.length > MODELS_NAMED ? "Run `opencode models`." : `It has: ${models.map(nameOf).join(", ")}.`;
  throw new Error(`OpenCode has no model "${wanted}". ${offer}`);
}

function nameOf({ providerID, id }: ModelRef): string {
  return `${providerID}/${id}`;
}
