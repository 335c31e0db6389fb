import { build } from "tsdown";

/** Tests run the built `acc`, as users do. */
export default async function buildOnce() {
  await build({ logLevel: "error" });
}
