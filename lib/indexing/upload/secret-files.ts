import { formatOf, hasTrait } from "../../model/formats.ts";

/** Matched against a file's name in lower case. */
const SECRET_NAMES = [
  /^\.env(?:rc)?(?:[._-].*)?$|\.env$/,
  /^(?:id|ssh_host)_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?(?:\.(?:bak|old|txt))?$/,
  /\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|jceks|keystore|kdbx|keytab|ovpn)$/,
  /\.(?:tfvars|tfvars\.json)$|\.tfstate(?:[._-].*)?$/,
  /^(?:[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.dockercfg|\.s3cfg|\.boto)$/,
  /^(?:\.vault-token|\.dev\.vars(?:\..*)?)$/,
  /(?:^|\.)kubeconfig(?:\.ya?ml)?$/,
  /^\.?(?:credentials|secrets)$/,
  // A file that is one value, and named for it: `token.txt`, `db_password`, `.vault_pass`.
  /(?:^|[._-])(?:token|secret|pass(?:w(?:or)?ds?|phrase)|(?:api|access|private|master)[_-]?key|vault[_-]?pass)(?:\.txt)?$/,
  // What a cloud console, a browser or a password manager exports.
  /(?:access[_ -]?keys?|rootkey|passwords|^logins)(?:[ _-]?\(?\d[\d_-]*\)?)?\.csv$|^bitwarden_export|\.1(?:pux|pif)$/,
  /\.postman_(?:environment|globals)(?:\.json)?$|^http-client\.private\.env\.json$/,
  /^storage[_-]?state.*\.json$|^cookies\.txt$/,
];

/** Data named for what it holds, perhaps with an environment: `secrets.prod.yaml`, `staging-credentials.json`. */
const SECRET_DATA = [
  /(?:^|[._-])(?:credentials|secrets)(?:[._-][\w.-]*)?\.(?:json|ya?ml|toml|ini|xml|csv|txt|properties|conf|cfg)$/,
  /^secret(?:\.[\w-]+)?\.(?:ya?ml|json|toml|ini|properties|conf|cfg)$/,
  /^(?:client_secret|service[_-]?account).*\.json$/,
];

/** Here such a name is the file's subject: the words of a sign-in page, a schema, a job that rotates keys. */
const ABOUT_SECRETS =
  /(?:^|\/)(?:_?locales?|i18n|l10n|intl|langs?|languages|translations?|messages|schemas?|workflows|templates)\/|\.schema\.json$/;

/** Files whose names are ordinary anywhere but in these folders. */
const SECRET_PATHS = /(?:^|\/)(?:\.kube\/config|\.docker\/config\.json|\.gnupg\/.*|\.auth\/[^/]*\.json)$/;
/** A folder of secrets has one in each file. A package of that name has the files that any package has. */
const IN_SECRETS_FOLDER = /(?:^|\/)\.?secrets?\/[^/.][^/]*$/;
const PLAIN_DATA = /^[^.]*$|\.(?:txt|json|ya?ml|b64)$/;
const PROJECT_FILE =
  /^(?:package|project|composer|[jt]sconfig|deno|kustomization|chart|cmakelists|requirements|readme|license|owners|build|makefile|dockerfile|kconfig)\b/;

/** A template shows which settings exist and is committed to be read. */
const TEMPLATE_NAME = /[._-](?:example|sample|template|tmpl|dist|defaults)(?:\.|$)|^(?:example|sample|template)\./;

/** A program or a page is one whatever its name, such as `.env.d.ts`. A shell script may be a list of exports. */
function isWritten(path: string): boolean {
  const format = formatOf(path);
  return format?.kind === "document" || (format?.kind === "code" && !hasTrait(format.language, "holds-settings"));
}

/** Whether a file's name says that it exists to hold secrets, so that it must not leave the machine. */
export function isSecretFile(path: string): boolean {
  const lowerCase = path.toLowerCase();
  const name = lowerCase.slice(lowerCase.lastIndexOf("/") + 1);
  if (SECRET_PATHS.test(lowerCase)) return true;
  const isInFolder = IN_SECRETS_FOLDER.test(lowerCase) && PLAIN_DATA.test(name) && !PROJECT_FILE.test(name);
  const isData = (isInFolder || SECRET_DATA.some((pattern) => pattern.test(name))) && !ABOUT_SECRETS.test(lowerCase);
  if (!isData && !SECRET_NAMES.some((pattern) => pattern.test(name))) return false;
  return !TEMPLATE_NAME.test(name) && !isWritten(path);
}

/** Kubernetes objects that only say where secrets are kept, or hold them sealed. */
const POINTS_AT_SECRETS =
  /^kind: ["']?(?:(?:Cluster)?(?:ExternalSecret|SecretStore)|SecretProviderClass|SealedSecret|CustomResourceDefinition)\b/;
const NPM_SETTING = /^\s*(?:[#;]|[a-z][a-z-]*(?:\[\])? ?= ?(?:[\w*@/.-]{0,24}|https:\/\/[a-z.-]+\/?)\s*$|$)/;

/** Whether the text of a file that `isSecretFile` holds back shows that its name misleads. */
export function isHarmless(path: string, text: string): boolean {
  // A command, such as `bin/secrets`.
  if (!/\.[^/]*$/.test(path)) return text.startsWith("#!");
  if (path.endsWith(".npmrc")) {
    return !/auth|token|pass|key|secret/i.test(text) && text.split("\n").every((line) => NPM_SETTING.test(line));
  }
  const kinds = /\.ya?ml$/.test(path) ? (text.match(/^kind: .*/gm) ?? []) : [];
  const documents = text.split(/^---/m).filter((document) => /^\w/m.test(document));
  return kinds.length > 0 && kinds.length === documents.length && kinds.every((kind) => POINTS_AT_SECRETS.test(kind));
}

/** How exports of credentials start, whatever they were saved as. */
const EXPORTS = [
  // A table with a column of passwords or keys.
  /^(?:[^\n,;{<#]{0,40}[,;]){1,20}"?(?:(?:login_|console )?password|secret access key)"?(?:[,;]|\r?\n)/i,
  // Postman's environment, and the state of a browser as Playwright and curl save it.
  /^\{[\s\S]*"_postman_variable_scope"/,
  /^\{\s*"cookies":\s*\[(?:\s*\{\s*"name"[\s\S]*"httpOnly"|\],\s*"origins":\s*\[\s*\{)/,
  /^# (?:Netscape )?HTTP Cookie File/,
  /^\{\s*"version": \d,\s*"terraform_version": "[^"]*",\s*"serial"/,
];

export function isExportOfSecrets(path: string, text: string): boolean {
  const isTemplate = TEMPLATE_NAME.test(path.slice(path.lastIndexOf("/") + 1).toLowerCase());
  return EXPORTS.some((start) => start.test(text)) && !isTemplate && !isWritten(path);
}
