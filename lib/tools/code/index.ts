import type { Tool } from "../tool.ts";
import { browse } from "./browse.ts";
import { definition } from "./definition.ts";
import { explore } from "./explore.ts";
import { grep } from "./grep.ts";
import { references } from "./references.ts";
import { search } from "./search.ts";
import { show } from "./show.ts";
import { sourceContent } from "./source-content.ts";
import { status } from "./status.ts";
import { trace } from "./trace.ts";

export const CODE_TOOLS: Tool[] = [
  explore,
  search,
  grep,
  references,
  show,
  sourceContent,
  trace,
  status,
  browse,
  definition,
];
