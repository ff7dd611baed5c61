import { Hono } from "hono";
import { SCRIPT, STYLES } from "#web-assets";
import { sha256Hex } from "../../model/ids.ts";

export const LOGO_PATH = "M8 .8l6.3 3.6v7.2L8 15.2l-6.3-3.6V4.4zM8 5L5.4 6.5v3L8 11l2.6-1.5v-3z";

const ASSETS = {
  "app.css": { type: "text/css", text: STYLES },
  "app.js": { type: "text/javascript", text: SCRIPT },
  "icon.svg": {
    type: "image/svg+xml",
    text: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">
      <path fill="#e8a013" fill-rule="evenodd" d="${LOGO_PATH}"/></svg>`,
  },
};
type AssetName = keyof typeof ASSETS;

const paths = new Map<AssetName, string>();

/** The address changes with the content, so browsers may keep an asset for good. */
export function assetPath(name: AssetName): string {
  const path = paths.get(name) ?? `/assets/${sha256Hex(ASSETS[name].text).slice(0, 12)}/${name}`;
  paths.set(name, path);
  return path;
}

export const assets = new Hono();
for (const [name, { type, text }] of Object.entries(ASSETS)) {
  assets.get(`/assets/:hash/${name}`, (c) => {
    // During a deployment, a page from one release may ask a server of the other.
    const caching = c.req.path === assetPath(name as AssetName) ? "public, max-age=31536000, immutable" : "no-store";
    return c.body(text, 200, { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": caching });
  });
}
