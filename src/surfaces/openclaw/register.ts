import type { Host } from "./host.ts";

export function register(_host: Host): void {}
