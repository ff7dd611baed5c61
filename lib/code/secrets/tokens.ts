import type { Hide } from "../../model/masking.ts";

/** Tokens that their issuers mark with a prefix. */
const TOKEN_SHAPES = {
  kairos: /khv_[\w-]{43}/,
  aws: /A[KS]IA[A-Z0-9]{16}\b/,
  google: /AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{50,}/,
  github: /gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}/,
  gitlab: /glpat-[\w-]{20,}/,
  slack: /xox[abeprs]-\d[\w-]{20,}|xapp-\d[\w-]{20,}/,
  stripe: /[sr]k_(?:live|test)_[A-Za-z0-9]{20,}|whsec_[A-Za-z0-9]{32,}/,
  openAiAndAnthropic: /sk-(?:proj|ant|svcacct|admin|or)-[\w-]{32,}|sk-[A-Za-z0-9]{32,}/,
  npm: /npm_[A-Za-z0-9]{36}/,
  pypi: /pypi-AgE[\w-]{50,}/,
  huggingFace: /hf_[A-Za-z0-9]{34}\b/,
  sendGrid: /SG\.[\w-]{22}\.[\w-]{43}/,
  digitalOcean: /do[opr]_v1_[a-f0-9]{64}/,
  vault: /hv[sbr]\.[\w-]{24,}/,
  groq: /gsk_[A-Za-z0-9]{48,}/,
  linear: /lin_api_\w{32,}/,
  notion: /ntn_\d{11}[A-Za-z0-9]{32,}/,
  shopify: /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}/,
  grafana: /glc_[A-Za-z0-9+/]{32,}={0,2}|glsa_\w{41}/,
  onePassword: /ops_ey[A-Za-z0-9+/]{100,}={0,2}/,
  vercel: /vc[aikpr]_[A-Za-z0-9]{20,}/,
  databricks: /dapi[A-Fa-f0-9]{32}(?:-\d)?/,
  docker: /dckr_pat_[\w-]{27,}/,
  figma: /figd_[\w-]{40,}/,
  age: /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
  // Without the look-behind, a long run of "eyJeyJ…" would be scanned once for each.
  jwt: /eyJ(?<![\w-]eyJ)[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
};

/** Searched for in one pass, which costs a third of one pass each. */
const ANY_TOKEN = new RegExp(
  Object.values(TOKEN_SHAPES)
    .map((shape) => shape.source)
    .join("|"),
  "g",
);

/** A token may follow an escape, as in "one\nkhv_…", where no word boundary stands. */
const TOKEN_START = /(?:^|\W|\\[nrt]|%[0-9A-F]{2})$/;

/** Masks the tokens that can be known by their shape alone. */
export function maskTokens(text: string, hide: Hide): string {
  return text.replace(ANY_TOKEN, (token, offset: number) =>
    TOKEN_START.test(text.slice(Math.max(0, offset - 3), offset)) ? hide(token) : token,
  );
}
