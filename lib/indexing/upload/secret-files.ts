import { formatOf } from "../parsers/registry.ts";

/** Matched against a file's name in lower case. */
const SECRET_NAMES = [
  /^\.env(?:rc)?(?:[._-].*)?$|\.env$/,
  /^(?:id|ssh_host)_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^.]*)?(?:\.(?:bak|old|txt))?$/,
  /\.(?:pem|key|p8|p12|pfx|pkcs12|ppk|jks|jceks|keystore|kdbx|keytab|ovpn)$/,
  /\.(?:tfvars|tfvars\.json|tfstate|tfstate\.backup)$/,
  /^(?:[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.dockercfg|\.s3cfg|\.boto)$/,
  /^(?:\.vault-token|\.dev\.vars(?:\..*)?)$/,
  /(?:^|\.)kubeconfig(?:\.ya?ml)?$/,
  /^\.?(?:credentials|secrets)$/,
];

/** Data named for what it holds, perhaps with an environment: `secrets.prod.yaml`, `staging-credentials.json`. */
const SECRET_DATA = [
  /(?:^|[._-])(?:credentials|secrets)(?:[._-][\w.-]*)?\.(?:json|ya?ml|toml|ini|xml|csv|txt|properties|conf|cfg)$/,
  /^(?:client_secret|service[_-]?account).*\.json$/,
];

/** Here such a name is the file's subject: the words of a sign-in page, a schema, a job that rotates keys. */
const ABOUT_SECRETS =
  /(?:^|\/)(?:_?locales?|i18n|l10n|intl|langs?|languages|translations?|messages|schemas?|workflows|templates)\/|\.schema\.json$/;

/** Files whose names are ordinary anywhere but in these folders. */
const SECRET_PATHS = /(?:^|\/)(?:\.kube\/config|\.docker\/config\.json|\.gnupg\/.*)$/;

/** A template shows which settings exist and is committed to be read. */
const TEMPLATE_NAME = /[._-](?:example|sample|template|tmpl|dist|defaults)(?:\.|$)|^(?:example|sample|template)\./;

/** A program or a page is one whatever its name, such as `.env.d.ts`. A shell script may be a list of exports. */
function isWritten(path: string): boolean {
  const format = formatOf(path);
  return format?.kind === "document" || (format?.kind === "code" && format.language !== "bash");
}

/** Whether a file's name says that it exists to hold secrets, so that it must not leave the machine. */
export function isSecretFile(path: string): boolean {
  const lowerCase = path.toLowerCase();
  const name = lowerCase.slice(lowerCase.lastIndexOf("/") + 1);
  if (SECRET_PATHS.test(lowerCase)) return true;
  const isData = SECRET_DATA.some((pattern) => pattern.test(name)) && !ABOUT_SECRETS.test(lowerCase);
  if (!isData && !SECRET_NAMES.some((pattern) => pattern.test(name))) return false;
  return !TEMPLATE_NAME.test(name) && !isWritten(path);
}

/** Whether a file that `isSecretFile` holds back may be a command, such as `bin/secrets`. Its first line tells. */
export function mayBeCommand(path: string): boolean {
  return /(?:^|\/)(?:secrets|credentials)$/i.test(path);
}
