/** The entry of a parsing thread. */
export { prepare as default } from "./prepare.ts";
