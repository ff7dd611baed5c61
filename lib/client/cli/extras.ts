import type { Command } from "commander";
import type { Success } from "../../model/errors.ts";

export type Arguments = Record<string, unknown>;

/** How one tool's command differs from what its declaration alone would give. */
export interface CommandExtras {
  /** The letters of its flags, by argument. */
  shortFlags?: Record<string, string>;
  /** Adds to the command once its own arguments are declared. */
  declare?(command: Command): void;
  /** The tool's arguments, with what `declare` added. */
  readArguments?(args: Arguments, command: Command): Arguments;
  /** Writes the text of a result. */
  write(text: string, result: Success<object>, args: Arguments, command: Command): Promise<void>;
}
