/** The ways of writing a secret that docs/indexing.md promises to mask, for the tests and for `bench:secrets`. */

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const UPPER = LOWER.toUpperCase();
const DIGITS = "0123456789";

export const ALPHABETS = {
  alphanumeric: LOWER + UPPER + DIGITS,
  hex: `${DIGITS}abcdef`,
  base36: LOWER + DIGITS,
  capitals: UPPER + DIGITS,
  letters: LOWER + UPPER,
  lowercase: LOWER,
  base64: `${LOWER + UPPER + DIGITS}+/`,
  base64url: `${LOWER + UPPER + DIGITS}-_`,
  django: `${LOWER + DIGITS}!@#$%^&*(-_=+)`,
};

/** A path, and its text with `§` for the value. The forms marked `false` cannot hold a value with symbols. */
export const FORMS: [path: string, text: string, takesSymbols?: false][] = [
  ["a.py", 'api_key = "§"'],
  ["a.py", 'API_KEY: str = "§"'],
  ["a.py", "API_KEY: Final[str] = '§'"],
  ["a.py", "app.config['SECRET_KEY'] = '§'"],
  ["a.py", "SECRET_KEY = b'§'"],
  ["a.py", 'SECRET_KEY = (\n    "§"\n)'],
  ["a.py", 'token = os.environ.get("API_TOKEN", "§")'],
  ["a.py", 'connect(user="app", password="§")'],
  ["a.py", 'key = SecretStr("§")'],
  ["a.py", "# api_key = §", false],
  ["a.ts", 'const apiKey: string =\n  "§";'],
  ["a.ts", "const token = process.env.API_TOKEN ?? `§`;"],
  ["a.ts", 'headers.set("X-Api-Key", "§");'],
  ["a.ts", 'const headers = { Authorization: "Bearer §" };'],
  ["a.ts", 'fetch("https://example.com/?api_key=§&page=2");', false],
  ["a.go", 'var apiKey string = "§"'],
  ["a.go", 'secret := []byte("§")'],
  ["a.rs", 'const API_KEY: &\'static str = "§";'],
  ["a.c", '#define API_KEY "§"'],
  ["a.c", 'static const char api_key[] = "§";'],
  ["A.java", 'source.setPassword("§");'],
  ["a.php", "$config = ['client_secret' => '§'];"],
  ["a.sh", "export SECRET_KEY_BASE='§'"],
  ["a.sh", "deploy --token § --quiet", false],
  ["Dockerfile", "ENV API_TOKEN §"],
  ["a.json", '{"apiKey": "§"}'],
  ["a.json", '{"body": "{\\"password\\":\\"§\\"}"}'],
  ["a.yaml", "password: §"],
  ["a.yaml", "api_key: >-\n  §"],
  ["a.yaml", "users:\n- user:\n    client-key-data: §"],
  ["a.yaml", "env:\n  - name: DB_PASSWORD\n    value: §"],
  ["a.yaml", 'env:\n  - name: API_TOKEN\n    value: "§"'],
  ["a.properties", "spring.datasource.password=§"],
  ["a.xml", "<password>§</password>"],
  ["a.xml", '<add key="ApiKey" value="§"/>'],
  ["a.tf", 'variable "db_password" {\n  type    = string\n  default = "§"\n}'],
  ["a.toml", 'url = "postgres://app:§@db.example:5432/shop"'],
  ["a.sh", "curl -sS -X POST \\\n  -u 'deploy:§' https://example.com"],
  ["a.md", "mysql -h db -uroot -p§ shop", false],
  ["a.sql", "CREATE USER app IDENTIFIED BY '§';"],
  ["a.http", "Cookie: theme=dark; sid=§; lang=en", false],
];
