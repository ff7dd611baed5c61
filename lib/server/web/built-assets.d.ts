/** `#web-assets`, which scripts/build-web.mjs makes from `browser/` and `styles/`. */
export const SCRIPT: string;
export const STYLES: string;
