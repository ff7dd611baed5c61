/**
 * Follows an import from one project into another that publishes the package. To its own project such a use is
 * `outside`. The publisher's manifests say which files the import means, so the publisher's graph is asked.
 */

import type { GraphStore } from "../../model/graph.ts";
import { artifactId } from "../../model/ids.ts";
import { IMPORT_ROOT, type Import } from "../../model/references.ts";
import type { View } from "../../model/view.ts";
import { CodeGraph } from "../graph/code-graph.ts";
import type { File } from "../graph/nodes.ts";
import type { Resolver } from "../graph/resolver.ts";
import { fileWithId } from "../graph/roots.ts";
import type { Finding } from "./file-sorter.ts";
import { Meanings } from "./meanings.ts";
import type { Target } from "./target.ts";

/** The package's entry, and what it re-exports. */
const ROUND_TRIPS = 4;
/** A tsconfig.json also names modules, but for its own project alone. */
const PUBLISHING = /(?:^|\/)(?:package\.json|go\.mod|Cargo\.toml|pyproject\.toml)$/;

/** Whether a manifest of the resolver's project publishes the module that a file of another project imports. */
export function publishes({ modules, loaded }: Resolver, importer: File, { module: keys }: Import): boolean {
  const isPackage = (prefix: string): boolean => modules.mountsAt(prefix).some(({ path }) => PUBLISHING.test(path));
  return keys.some((key) => {
    const segments = key.split("/");
    if (segments.some((_, last) => isPackage(segments.slice(0, last + 1).join("/")))) return true;
    // A Python distribution's name is not what is imported: that is any package at the top of its import path.
    const [top] = segments;
    if (!top || !importer.looksUp("top-level-modules")) return false;
    const { files, rule } = modules.find([top], importer);
    const isDistribution = isPackage(IMPORT_ROOT) || fileWithId(loaded, artifactId("pyproject.toml")) !== undefined;
    return isDistribution && files.length > 0 && rule === "import";
  });
}

/** Changes the findings that turn out to mean a target that another view defines. */
export async function resolveInPublishers(
  store: GraphStore,
  views: View[],
  target: Target,
  lines: { view: number; findings: Finding[] }[],
): Promise<void> {
  const open = lines.flatMap(({ view, findings }) =>
    findings.flatMap((finding) => {
      const isOpen = finding.meaning === "outside" || finding.meaning === "unknown";
      return isOpen && finding.stated ? [{ view, finding, ...finding.stated }] : [];
    }),
  );
  const askPublisher = async (view: View, index: number): Promise<void> => {
    if (target.rootsIn(index).length === 0) return;
    const asked = open.filter((each) => each.view !== index);
    const { result } = await new CodeGraph(store, view).solve(ROUND_TRIPS, (resolver) =>
      asked
        .filter(({ place }) => place.file.imports.some((stated) => publishes(resolver, place.file, stated)))
        .map(({ finding, place, expression }) => ({
          finding,
          meaning: new Meanings(resolver, target).ofExpression(place, expression, "value"),
        })),
    );
    for (const { finding, meaning } of result) {
      if (meaning === "target") finding.meaning = meaning;
      // A value may have its type from a file of its own project, which the publisher cannot read.
      else if (meaning === "unknown" && finding.meaning === "outside") finding.meaning = meaning;
    }
  };
  await Promise.all(views.map(askPublisher));
}
