import type { Envelope } from "../model/errors.ts";
import type { ScopeArguments } from "../tools/arguments.ts";
import type { ArgsOf, ResultOf, Tool } from "../tools/tool.ts";
import type { LocalTool } from "./local-tool.ts";
import { Session } from "./session.ts";

type Positional<T> = T extends { positional?: infer Names extends readonly string[] } ? Names : [];

/** Zod types an empty shape as a record that forbids every key, which would forbid `project` too. */
type OwnArguments<T> = string extends keyof ArgsOf<T> ? Record<never, never> : ArgsOf<T>;

/** Each way to call a tool: leading arguments by position, at least the required ones, then the rest by name. */
type Calls<Args, Names, Given extends unknown[] = []> =
  | (Record<never, never> extends Args ? [...Given, options?: Args & ScopeArguments] : never)
  | (Names extends readonly [infer Name extends keyof Args, ...infer Rest]
      ? Calls<Omit<Args, Name>, Rest, [...Given, Args[Name]]>
      : never);

export type ToolFunction<T> = (...args: Calls<OwnArguments<T>, Positional<T>>) => Promise<Envelope<ResultOf<T>>>;

/** One a process, so that `kairos_init` switches the workspace of the calls that follow. */
const session = new Session();

/** A tool as a function: its positional arguments, then an object with the rest. */
export function bind<T extends Tool | LocalTool>(tool: T): ToolFunction<T> {
  return async (...values: unknown[]) => {
    const names = tool.positional ?? [];
    const last = values.at(-1);
    const hasOptions = typeof last === "object" && last !== null && !Array.isArray(last);
    const leading = hasOptions ? values.slice(0, -1) : values;
    if (leading.slice(names.length).some((value) => value !== undefined && value !== null)) {
      const error = `Too many arguments. Call ${tool.name}(${[...names, "{ …options }"].join(", ")}).`;
      return { status: "error", code: "invalid", error };
    }
    const given = names.flatMap((name, index) => (leading[index] === undefined ? [] : [[name, leading[index]]]));
    // It starts with the first call, so that a mere import does nothing.
    session.syncWhenIdle();
    return session.call(tool, { ...(hasOptions && last), ...Object.fromEntries(given) });
  };
}
