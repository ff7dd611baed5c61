import { hash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { maskSecrets } from "../../lib/code/secrets/mask.ts";
import { isSecretFile } from "../../lib/indexing/upload/secret-files.ts";
import { formatOf } from "../../lib/model/formats.ts";
import { folderWith } from "../support/files.ts";
import { openHive } from "../support/hive.ts";
import { ALPHABETS, FORMS } from "./secret-forms.ts";

// Made-up keys are put together here, so that no scanner finds one in this file.
const noise = (length) => "a1B2c3D4e5F6g7H8".repeat(20).slice(0, length);
const randomValue = (alphabet, seed) =>
  Array.from(hash("sha256", `${seed}`, "buffer").subarray(0, 20), (byte) => alphabet[byte % alphabet.length]).join("");
const keyLine = (edge) => `-----${edge} RSA PRIVATE ${"KEY"}-----`;
const TOKENS = {
  kairos: `khv_${noise(41)}-_`,
  aws: `AKIA${noise(16).toUpperCase()}`,
  google: `AIza${noise(35)}`,
  github: `ghp_${noise(36)}`,
  gitlab: `glpat-${noise(20)}`,
  slack: `xoxb-1${noise(40)}`,
  stripe: `sk_live_${noise(24)}`,
  anthropic: `sk-ant-${noise(90)}`,
  groq: `gsk_${noise(52)}`,
  figma: `figd_${noise(42)}`,
  shopify: `shpat_${noise(32)}`,
  docker: `dckr_pat_${noise(27)}`,
  jwt: `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`,
};

describe("isSecretFile", () => {
  it.each([
    ".env",
    "api/.env.production",
    "prod.env",
    ".dev.vars",
    "keys/id_rsa",
    "id_ed25519_deploy",
    "tls/Server.PEM",
    "release.jks",
    ".aws/credentials",
    "config/secrets.yml",
    ".kube/config",
    "terraform.tfstate",
    "deploy/secrets.prod.yaml",
    "staging-credentials.json",
    "prod.auto.tfvars.json",
    ".env.sh",
    "ann_accessKeys.csv",
    "Chrome Passwords (1).csv",
    "secrets/db_password.txt",
    "deploy/secrets/stripe",
    "token.txt",
    ".vault_pass",
    "k8s/secret.yaml",
    "terraform.tfstate.1735689600.backup",
    "Staging.postman_environment.json",
    "playwright/.auth/user.json",
  ])("holds back %s", (path) => expect(isSecretFile(path)).toBe(true));

  it.each([
    ".env.example",
    ".env.local.sample",
    "id_rsa.pub",
    "lib/secrets.ts",
    "credentials.py",
    "src/env.ts",
    ".environment.md",
    "config",
    ".env.d.ts",
    "model/tokens.txt",
    "packages/secrets/package.json",
    "internal/secrets/store.go",
    "docs/reset-password.md",
    "locales/en/credentials.json",
    ".github/workflows/rotate-secrets.yml",
  ])("lets %s through", (path) => expect(isSecretFile(path)).toBe(false));
});

it("a file's text can show that it holds secrets, or that it does not", async () => {
  const held = {
    "export.csv": "name,url,username,password,note\nbank,https://bank.example,ann,hunter2,\n",
    "staging.json": '{"values": [{"key": "pin", "value": "1234"}], "_postman_variable_scope": "environment"}',
    "e2e/state.json": '{"cookies": [{"name": "sid", "value": "abc", "httpOnly": true}], "origins": []}',
    "private/.npmrc": "//registry.example/:_authToken=abc\n",
    "mixed-secrets.yaml": "kind: ExternalSecret\n---\npassword: hunter2\n",
  };
  const harmless = {
    ".npmrc": "save-exact=true\n",
    "external-secrets.yaml": "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\n",
    "bin/get-token": "#!/bin/sh\nvault read token\n",
  };
  const { skipped } = await (await openHive()).ingest(folderWith({ ...held, ...harmless }));
  expect(skipped.map(({ path }) => path)).toEqual(Object.keys(held).sort());
});

describe("maskSecrets", () => {
  it.each(Object.entries(TOKENS))("masks a %s token", (_issuer, token) => {
    expect(maskSecrets(`connect("${token}");\n`)).toMatchObject({ text: 'connect("MASKED");\n', masked: 1 });
  });

  it("masks a token that follows an escape", () => {
    expect(maskSecrets(`"one\\n${TOKENS.aws}"`).text).toBe('"one\\nMASKED"');
  });

  it("masks a private key and keeps its lines", () => {
    const block = (...body) => [keyLine("BEGIN"), ...body, keyLine("END")].join("\r\n");
    expect(maskSecrets(block(noise(64), noise(64), "ab=="))).toMatchObject({
      text: block("MASKED", "MASKED", "MASKED"),
      masked: 1,
    });
  });

  it("leaves JSON that holds a private key parsable", () => {
    const file = JSON.stringify({ private_key: [keyLine("BEGIN"), noise(64), noise(64), keyLine("END")].join("\n") });
    expect(JSON.parse(maskSecrets(file).text).private_key.split("\n").slice(1, 3)).toEqual(["MASKED", "MASKED"]);
  });

  it("masks the password of a URL and nothing else of it", () => {
    expect(maskSecrets(`postgres://app:${"hunter2"}@db.example:5432/shop`).text).toBe(
      "postgres://app:MASKED@db.example:5432/shop",
    );
  });

  it.each([
    ["aws_secret_access_key = ", ""],
    ['{"apiKey": "', '"}'],
    ["Authorization: Bearer ", ""],
    ["AccountKey=", ";EndpointSuffix=example"],
  ])("masks a random value after %s", (before, after) => {
    expect(maskSecrets(before + noise(40) + after).text).toBe(`${before}MASKED${after}`);
  });

  it.each([
    "token = read_token_from_the_environment()",
    "const token = sha256Base64UrlEncode(user)",
    'cacheKey = "assets/v2/icons/x64/logo2x"',
    'key = "assets/v2/icons/x64/logo2x"',
    'loggerKey = "Slf4jSqlDebugLogger"',
    'token: "[a-zA-Z_][a-zA-Z0-9_]*"',
    String.raw`token: "\u00a1\u4e2d\uff0cZx"`,
    'token: "&#955;&#8704;Qx&#10217;"',
    `publicKey = "${noise(40)}"`,
    `token_id = "${noise(40)}"`,
    `TOKEN=\nOTHER=${noise(40)}`,
    "http://localhost:8080/x7/k2q9/@scope",
    'key: "settings/editor/font_size_in_points"',
    "https://user:password@example.com and http://localhost:8080/a@b",
    "redis://:$REDIS_PASSWORD@cache",
    'curl -u "$USER:$TOKEN" https://example.com | docker run -u 1000:1000 image',
    "mysql -u root -p shop --port=3306",
    "CREATE USER app IDENTIFIED BY '<password>';",
    "Cookie: theme=solarized-dark; lang=en",
    'password: "wrong_password"',
    `task-${noise(40)}`,
    `pem.replace("${keyLine("BEGIN")}", "").replaceEverythingElse("${keyLine("END")}", "")`,
  ])("leaves %s alone", (text) => expect(maskSecrets(text)).toMatchObject({ text, masked: 0 }));

  it.each(FORMS)("masks 99%% of random values in %s: %j", (path, form, takesSymbols = true) => {
    const alphabets = takesSymbols
      ? [ALPHABETS.alphanumeric, ALPHABETS.hex, ALPHABETS.django]
      : [ALPHABETS.alphanumeric];
    const values = alphabets.flatMap((alphabet) => Array.from({ length: 400 }, (_, n) => randomValue(alphabet, n)));
    const expected = `${form.replace("§", "MASKED")}\n`;
    const missed = values.filter(
      (value) => maskSecrets(`${form.split("§").join(value)}\n`, formatOf(path)).text !== expected,
    );
    expect(missed.length).toBeLessThanOrEqual(values.length / 100);
  });

  it.each([
    "curl --user admin:§ https://example.com",
    'curl -su "admin:§" https://example.com',
    "mysqldump -u root -p'§' shop",
    "mariadb --password=§",
    "sshpass -p § ssh -p 2222 host",
    "redis-cli -h cache -a § ping",
    "docker login -u ci -p § registry.example",
    "ALTER USER 'app'@'%' IDENTIFIED WITH caching_sha2_password BY '§';",
    "create role app with login password '§';",
  ])("masks even a chosen password in %s", (form) => {
    expect(maskSecrets(form.replace("§", "hunter2")).text).toBe(form.replace("§", "MASKED"));
  });

  it.each([12, 15])("masks 97%% of random passwords of %i characters", (length) => {
    for (const alphabet of [ALPHABETS.alphanumeric, ALPHABETS.hex, ALPHABETS.django]) {
      const values = Array.from({ length: 400 }, (_, seed) => randomValue(alphabet, seed).slice(0, length));
      const missed = values.filter((value) => maskSecrets(`DB_PASSWORD = "${value}"`).masked === 0);
      expect(missed.length, missed.join(" ")).toBeLessThanOrEqual(12);
    }
  });

  it("masks all of a long value", () => {
    expect(maskSecrets(`client-key-data: ${noise(300)}==\nnext: 1`).text).toBe("client-key-data: MASKED\nnext: 1");
  });

  it("leaves a name in a program, however odd", () => {
    const text = `const token = ${noise(24)};`;
    expect(maskSecrets(text, formatOf("a.ts")).text).toBe(text);
  });

  it("masks every value of a Kubernetes Secret, and none of a ConfigMap", () => {
    const manifest = (kind, value) => `kind: ${kind}\ndata:\n  dsn: ${value}\n`;
    const both = (secret) => `${manifest("Secret", secret)}---\n${manifest("ConfigMap", "aGk=")}`;
    expect(maskSecrets(both("aGk="), formatOf("app.yaml")).text).toBe(both("MASKED"));
  });

  it("never moves a line or leaves a token, whatever surrounds it", () => {
    const pieces = fc.oneof(fc.string(), fc.constantFrom("\n", keyLine("BEGIN"), keyLine("END"), noise(64), "://a:"));
    const prose = fc.array(pieces).map((parts) => parts.join(""));
    fc.assert(
      fc.property(prose, fc.constantFrom(...Object.values(TOKENS)), prose, (before, token, after) => {
        const original = `${before} ${token} ${after}`;
        const { text } = maskSecrets(original);
        expect(text).not.toContain(token);
        expect(text.split("\n")).toHaveLength(original.split("\n").length);
      }),
      { seed: 1 },
    );
  });
});

it("gives no hash by which a reader could confirm a guess at a secret", async () => {
  const files = { "db.py": 'URL = "postgres://shop:Xk29fq7Lm@db/shop"\n', ".env": "PIN=4711\n", "plain.py": "x = 1\n" };
  const hive = await openHive();
  await hive.ingest(folderWith(files));
  const replies = JSON.stringify([
    await hive.ok("kairos_file_hashes"),
    await hive.ok("kairos_show", { artifact_id: "db.py" }),
    await hive.ok("kairos_show", { artifact_id: "." }),
  ]);
  const confirmable = Object.keys(files).filter((path) => replies.includes(hash("sha256", files[path]).slice(0, 12)));
  expect(confirmable).toEqual(["plain.py"]);
});
