import { expect, test } from "vitest";
import { mintButtons, payloadOf, pressOnce, pruneButtons } from "../../../src/surfaces/openclaw/buttons.ts";
import { scratchStore, storeSession } from "../../store/samples.ts";

function mint(store, ...labels: string[]) {
  const input = { session: "a-long-name-".repeat(20) };
  const actions = labels.map((label) => ({ label, operation: "merge", input, typed: "merge" }));
  return mintButtons(store, { channel: "telegram", to: "42" }, [{ kind: "actions", actions }]);
}

const tokenOf = (button) => button.value.split(" ").at(-1);

test("a button fits Telegram's 64 bytes, and of two presses at once only one acts", async () => {
  const store = scratchStore();
  const [button] = mint(store, "Merge");
  expect(button.value.length).toBeLessThanOrEqual(64);
  const press = () => pressOnce(store, tokenOf(button), async ({ operation }) => operation);
  expect(await Promise.allSettled([press(), press()])).toMatchObject([
    { value: "merge" },
    { reason: { message: '"Merge" was pressed already; nothing more was done.' } },
  ]);
});

test("a press that fails can be made again, until the button expires", async () => {
  const store = scratchStore();
  const token = tokenOf(mint(store, "Merge")[0]);
  const press = () => pressOnce(store, token, () => Promise.reject(new Error("Files are in the way.")));
  await expect(press()).rejects.toThrow("in the way");
  pruneButtons(store, Date.now() + 89 * 86_400_000);
  await expect(press()).rejects.toThrow("in the way");
  pruneButtons(store, Date.now() + 91 * 86_400_000);
  await expect(press()).rejects.toThrow("expired");
});

test("a button stays with its session when another takes the name", async () => {
  const store = scratchStore();
  const { id } = storeSession(store, { name: "job" });
  const actions = [{ label: "Stop", operation: "goal stop", input: { session: "job" }, typed: "goal stop job" }];
  const [button] = mintButtons(store, { channel: "telegram", to: "42" }, [{ kind: "actions", actions }]);
  expect(await pressOnce(store, tokenOf(button), async ({ input }) => input)).toEqual({ session: id });
});

test("short labels share a row and long ones do not", () => {
  const buttons = mint(scratchStore(), "Yes", "Yes, and do not ask again for this command", "No", "Later");
  const rows = payloadOf("", buttons).presentation.blocks.map((row) => row.buttons.length);
  expect(rows).toEqual([1, 1, 2]);
});

test("a channel that does not bring a press back gets no buttons", () => {
  const actions = [{ label: "Merge", operation: "merge", input: {}, typed: "merge" }];
  expect(mintButtons(scratchStore(), { channel: "slack", to: "C1" }, [{ kind: "actions", actions }])).toEqual([]);
});
