import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";

export type Html = JSX.Element;

/** The props of a part that wraps others. */
export type Wrapping<Props = unknown> = Props & { children?: Child };
