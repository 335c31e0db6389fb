export { register } from "./src/surfaces/openclaw/register.ts";
