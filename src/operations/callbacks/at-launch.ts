import * as z from "zod/mini";
import { optional } from "../../core/schema.ts";
import type { LaunchStep } from "../launch-step.ts";
import { register } from "./registration.ts";

export const callbacksFields = {
  callback: optional("A URL to post the result to when the task ends, with OPENCLAW_API_KEY as its token.", z.string()),
};

export const callbacksStep: LaunchStep<typeof callbacksFields> = {
  async run(session, { callback }, context) {
    if (callback !== undefined)
      register(context, session, session.name, { url: callback }, context.store.journal.head());
    return {};
  },
};
