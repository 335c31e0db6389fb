import { expect, test } from "vitest";
import { findModel } from "../../../../src/harness/opencode/plugin/opening.ts";

const models = [
  { providerID: "a", id: "shared" },
  { providerID: "b", id: "shared" },
  { providerID: "router", id: "maker/own" },
];

test("a model is found with or without its provider", () => {
  expect(findModel(models, "b/shared", "a")).toBe(models[1]);
  expect(findModel(models, "shared", "b")).toBe(models[1]);
  expect(findModel(models, "maker/own", "a")).toBe(models[2]);
});

test("an ambiguous or unknown model is refused with the choices", () => {
  expect(() => findModel(models, "shared", "router")).toThrow("a/shared or b/shared");
  expect(() => findModel(models, "other", "a")).toThrow("a/shared, b/shared, router/maker/own");
});
