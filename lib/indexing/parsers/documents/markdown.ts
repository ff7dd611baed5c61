import type { MarkdownIt, StateBlock, StateInline, Token } from "markdown-it";
import type { Parser } from "../parser.ts";
import { TokenAllowance, withinLimits } from "./limits.ts";
import { markdownUses } from "./markdown-references.ts";
import { type Heading, sectionsOf } from "./sections.ts";

/** A file of this length can take a second or two, and the syntax tree far more memory than the text. */
const MAX_CHARACTERS = 1_000_000;
/** A change log of that length has about 150,000. A table with short rows is filled up to millions. */
const MAX_TOKENS = 250_000;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w"'#[])[\s\S]*?\n(?:\1|\.\.\.)[ \t]*(?=\n|$)/;
const FRONT_MATTER_TITLE = /^title ?[:=] {0,9}["']?([^\s>|].{0,200}?)["']?[ \t]*$/m;
/** `{#id}` after a heading sets its anchor, as does MDX's comment form. */
const EXPLICIT_ANCHOR = /\{(?:\/\* ?)?#[^{}]*\}$/;

const readers: { markdown?: MarkdownIt; mdx?: MarkdownIt } = {};

export const markdown: Parser = {
  parse: (text, path) =>
    withinLimits(text, MAX_CHARACTERS, async () => {
      const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
      // The reader would count a stray carriage return as a line, and the index does not.
      const body = frontMatter.replace(/[^\n]/g, "") + text.slice(frontMatter.length).replaceAll("\r", " ");
      const tokens = (await readerFor(path)).parse(body, { allowance: new TokenAllowance(MAX_TOKENS) });

      const headings = headingsOf(tokens);
      // Site generators show the front matter's title as the first heading.
      const title = FRONT_MATTER_TITLE.exec(frontMatter)?.[1];
      if (title && headings[0]?.level !== 1) headings.unshift({ level: 1, title, line: 1 });

      const { definitions, diagnostics } = sectionsOf(headings, text);
      return { definitions, references: { uses: markdownUses(tokens, definitions, path) }, diagnostics };
    }),
};

async function readerFor(path: string): Promise<MarkdownIt> {
  const { default: createReader } = await import("markdown-it");
  readers.markdown ??= metered(createReader({ html: true }));
  // MDX has no indented code, and what stands between its tags is Markdown.
  readers.mdx ??= metered(createReader({ html: true })).disable(["code", "html_block"]);
  return /\.mdx$/i.test(path) ? readers.mdx : readers.markdown;
}

/** Makes a reader spend the `allowance` in a parse's environment on each token. */
function metered(reader: MarkdownIt): MarkdownIt {
  const { block, inline } = reader;
  block.State = class extends block.State {
    override push(...token: Parameters<StateBlock["push"]>): Token {
      (this.env.allowance as TokenAllowance).spend();
      return super.push(...token);
    }
  };
  inline.State = class extends inline.State {
    override push(...token: Parameters<StateInline["push"]>): Token {
      (this.env.allowance as TokenAllowance).spend();
      return super.push(...token);
    }
  };
  return reader;
}

/** A heading inside a quote or a list divides nothing. */
function headingsOf(tokens: Token[]): Heading[] {
  return tokens.flatMap(({ type, level, tag, map }, index) => {
    if (type !== "heading_open" || level > 0 || !map) return [];
    const title = plainText(tokens[index + 1]?.children ?? [])
      .replace(EXPLICIT_ANCHOR, "")
      .trim();
    return title ? [{ level: Number(tag.slice(1)), title, line: map[0] + 1 }] : [];
  });
}

function plainText(inline: Token[]): string {
  const pieces = inline.map(({ type, content }) => {
    if (type === "text" || type === "code_inline") return content;
    return type === "softbreak" ? " " : "";
  });
  return pieces.join("").trim();
}
