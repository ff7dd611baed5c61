import { hasTrait } from "../../model/formats.ts";
import { type Hide, MASK } from "../../model/masking.ts";
import type { FileKind } from "../../model/structure.ts";
import { maskAssignments } from "./assignments.ts";
import { maskPasswords } from "./passwords.ts";
import { longestWord } from "./randomness.ts";
import { maskTokens } from "./tokens.ts";

/** Every value of a Kubernetes Secret is one, whatever its name. A template's expression is left. */
function maskKubernetesSecrets(text: string, hide: Hide): string {
  const maskData = (data: string): string =>
    data.replace(
      /^( +[\w.-]+: +["']?)(?!MASKED)([\w+/][^\s"']*)(?=["']? *$)/gm,
      (_line, key: string, value: string) => key + hide(value),
    );
  return text
    .split(/^(?=---)/m)
    .map((part) =>
      /^kind: Secret *$/m.test(part) ? part.replace(/^(?:data|stringData):\n(?: .*\n?)+/gm, maskData) : part,
    )
    .join("");
}

/** What a text is written in. Without one, it is taken for prose. */
interface TextFormat {
  kind: FileKind;
  language: string;
}

export interface Masked {
  text: string;
  /** How many secrets it had. */
  masked: number;
  /** The most that `longestWord` gives for any of them. */
  longestWord: number;
}

/** Replaces the secrets in any text. No line is added or removed, and no mask stands for white space. */
export function maskSecrets(text: string, format?: TextFormat): Masked {
  const found = { masked: 0, longestWord: 0 };
  const hide: Hide = (secret, { continues = false } = {}) => {
    if (!continues) found.masked++;
    found.longestWord = Math.max(found.longestWord, longestWord(secret));
    return MASK;
  };
  let result = maskTokens(maskPasswords(text, hide), hide);
  if ((!format || format.language === "yaml") && text.includes("kind: Secret")) {
    result = maskKubernetesSecrets(result, hide);
  }
  const isCode = format?.kind === "code" && !hasTrait(format.language, "bare-strings");
  return { text: maskAssignments(result, isCode, hide), ...found };
}
