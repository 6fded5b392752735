import random
import string
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.text.redaction import MASK, redact, redact_data

NOISE = "q7Zt4LmB9xKc2VwR8nYd5HsJ3fPa6GuE1oTi0"
JWT = f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{NOISE}"
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://app:{}@db.example/app", "hunter"),
        ("redis://:{}@cache:6379", "p@ss"),
        ("got {} back", JWT),
        ("use {}.", f"mimir_{NOISE}"),
        ("use {}.", "mimir_" + "abcdef" * 8),
        ("use {}", f"sk-ant-api03-{NOISE}"),
        ("'{}'", f"ghp_{NOISE}"),
        ("id {}", "AKIA" + "IOSFODNN7EXAMPLE"),
        ("Authorization: Bearer {}", NOISE),
        ("Authorization: Basic {}", "dXNlcjpwYXNz0w=="),
        ('password = "{}"', "swordfish"),
        ('password = "{}"', "correct horse battery"),
        ('password: str = "{}"', "swordfish"),
        ("SECRET_KEY = '{}'", "k#2(v!x=8w)e$z"),
        ('{{"apiKey": "{}"}}', "abcdef"),
        ('{{\\"password\\": \\"{}\\"}}', "swordfish"),
        ("config['token'] = '{}'", NOISE),
        ("DB_PASSWORD={}\r\n", "swordfish"),
        ("AWS_SECRET_ACCESS_KEY={}", f"{NOISE}/x+"),
        ("  password: {}\n", "hunter2"),
        ("İ my password is {} ok", "hunter2"),
        ("/feed?access_token={}&page=2", NOISE),
        ("login --password={} now", "s3cr3t!"),
        (BEGIN + "{}" + END, rf"\n{NOISE}\n"),
    ],
)
def test_secrets_go(template, secret):
    assert redact(template.format(secret)) == template.format(MASK)
    assert redact(template.format(MASK)) == template.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "123e4567-e89b-12d3-a456-426614174000",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "the token budget: 4096 tokens; max_token=4096; the password is wrong",
        'password = request.POST["password"]',
        "token = next(tokens)",
        'token = "identifier"',
        "def login(password: str, secret: bytes32, api_key=None): ...",
        "connect(password=password1, token=self.token2)",
        "password = form.password2",
        'PASSWORD = "password"',
        'api_key = "OPENAI_API_KEY"',
        'password = "${DB_PASSWORD}"',
        '"password": "Enter your password"',
        'if password == "": ...',
        "postgres://{user}:{password}@host and http://host:8000/a@b",
        "mimir_graph_request_duration_seconds_bucket_total, task-0123456789abcdefghijklmnop",
        f'if text.startswith("{BEGIN}"):\n    load(text)',
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_a_private_key_keeps_its_lines_and_what_follows():
    assert redact(f"{BEGIN}\r\n{NOISE}\r\n{NOISE}\r\n{END}\nx") == f"{BEGIN}\r\n{MASK}\r\n{MASK}\r\n{END}\nx"
    assert redact(f"{BEGIN}\n{NOISE}\n{NOISE}\nthe log ends") == f"{BEGIN}\n{MASK}\n{MASK}\nthe log ends"


def test_data_is_redacted_by_key_too():
    data = {"password": "swordfish", "steps": [f"sent {JWT}", 3], "token": "word"}
    assert redact_data(data) == {"password": MASK, "steps": [f"sent {MASK}", 3], "token": "word"}


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([BEGIN, END, NOISE, JWT, "\n", "\r\n", "password=", '"', " ", "://a:", "@b"]))
)
def test_the_number_of_lines_is_kept(pieces):
    text = "".join(pieces)
    assert redact(text).count("\n") == text.count("\n")


# In these texts, § stands for the password.
SETTINGS = [
    # PHP
    "<?php define('DB_PASSWORD', '§');",
    'define( "SMTP_PASS" , "§" );',
    "'password' => env('DB_PASSWORD', '§'),",
    "$dbPassword = '§';",
    """new PDO($dsn, 'root', '§');""",
    'mysqli_connect("db", "root", "§", "app");',
    # XML
    "<password> § </password>",
    "<settings><server><password>§</password></server></settings>",
    "<db.password>\n    §\n</db.password>",
    '<wsse:Password Type="text">§</wsse:Password>',
    "<passphrase><![CDATA[§]]></passphrase>",
    '<add key="DbPassword" value="§" />',
    '<add value="§" key="Smtp:Password" />',
    '<add key="Smtp:Password"\n     xdt:Transform="Replace"\n     value="§" />',
    '<property name="password">\n  <value>§</value>\n</property>',
    '<entry key="jdbc.password">§</entry>',
    '<string name="api_key" translatable="false">§</string>',
    '<meta-data android:name="com.maps.API_KEY" android:value="§"/>',
    '<Resource username="app" password="§" maxTotal="8"/>',
    "<name>javax.jdo.option.ConnectionPassword</name>\n<value>§</value>",
    "<param-name>dbPassword</param-name>\n<param-value>§</param-value>",
    "<key>APIKey</key>\n\t<string>§</string>",
    '<setting name="Password" serializeAs="String">\n  <value>§</value>\n</setting>',
    # Connection strings
    '<add name="Main" connectionString="Server=db;User Id=sa;Password=§;Encrypt=true" />',
    '"Default": "Server=db; Uid=app; Pwd=§"',
    '"Password=§;Server=db"',
    "jdbc:mysql://db/app?user=app&password=§&ssl=true",
    "jdbc:sqlserver://db:1433;password=§;encrypt=true",
    "jdbc:oracle:thin:app/§@db:1521:main",
    'sql.Open("mysql", "app:§@tcp(db:3306)/app")',
    "host=db user=app password=§ dbname=app",
    # YAML and JSON
    "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: DB_HOST\n    value: db\n",
    'env:\r\n  - name: "API_KEY"  # for billing\r\n    value: "§"\r\n',
    "env:\n  - value: §\n    name: DB_PASSWORD\n",
    "env: [{name: DB_PASSWORD, value: §}]",
    '{"name": "DB_PASSWORD", "value": "§"}',
    '{\n  "value": "§",\n  "name": "DB_PASSWORD"\n}',
    '{"key": "api_key", "type": "secret", "value": "§"}',
    '{"ParameterKey": "DbPassword", "ParameterValue": "§"}',
    '"adminPassword": {\n  "value": "§"\n}',
    "DbPassword:\n  Type: String\n  NoEcho: true\n  Default: §\n",
    "db:\n  user: app\n  password: §\n  port: 5432\n",
    "db:\n  password: §  # rotate it\n",
    "db:\n  password: >-\n    §\n  port: 5432\n",
    "environment:\n  POSTGRES_PASSWORD: §\n",
    "environment:\n  - MYSQL_ROOT_PASSWORD=§\n",
    'environment:\n  - "MYSQL_ROOT_PASSWORD=§"\n',
    "POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-§}",
    "password: ${db.password:§}",
    "kind: Secret\ndata:\n  url: §\n  tls.key: '§'\ntype: Opaque\n---\nkind: ConfigMap\ndata:\n  mode: fast\n",
    "apiVersion: v1\ndata:\n  url: §\nkind: Secret\nmetadata:\n  name: db\n",
    "stringData:\n  app.conf: |\n    §\n    §\n  url: §\ntype: Opaque\n",
    '{"kind": "Secret", "metadata": {"name": "db"}, "data": {"url": "§", "user": "§"}}',
    # Properties, INI, TOML and the like
    "spring.datasource.password=§\n",
    "spring.datasource.password = §\n",
    "[client]\nuser = app\npassword = §\n",
    "; password = §\n",
    '[db]\npassword = """§"""\n',
    "requirepass §\n",
    "machine example.org login app password §\n",
    # Builds and deployments
    "ENV DB_PASSWORD §\n",
    "ENV HOST=db DB_PASSWORD=§ PORT=5432\n",
    "ARG NPM_AUTH_TOKEN=§\n",
    "DB_PASSWORD ?= §\n",
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    'master_password = "§"',
    "release {\n    storePassword '§'\n    keyPassword \"§\"\n}",
    # Code
    'ENCRYPTION_KEY = "§"',
    'DB_PASSWORD_PROD = "§"',
    'password: SecretStr = SecretStr("§")',
    'const PASSWORD: &str = "§";',
    'val password: String? = "§"',
    'var jwtKey = []byte("§")',
    'char password[] = "§";',
    '#define WIFI_PASSWORD "§"',
    'String password =\n    "§";',
    'source.setPassword("§");',
    'User.builder().password("§").build()',
    'properties.put("password", "§");',
    'os.getenv("DB_PASSWORD", "§")',
    'os.environ.get("DB_PASSWORD") or "§"',
    "process.env.JWT_SECRET ?? '§'",
    'ENV.fetch("DB_PASSWORD") { "§" }',
    'requests.get(url, auth=("app", "§"))',
    'new NetworkCredential("app", "§")',
    'DriverManager.getConnection(url, "app", "§")',
    'password = os.getenv("DB_LOGIN", "§")',
    'parser.add_argument("--password", default="§")',
    # SQL
    "CREATE USER 'app'@'%' IDENTIFIED BY '§';",
    "create user app identified by §;",
    "ALTER USER app IDENTIFIED WITH mysql_native_password BY '§';",
    "CREATE ROLE app WITH LOGIN PASSWORD '§';",
    "alter user app password '§';",
    "CREATE LOGIN app WITH PASSWORD = N'§';",
    # Commands
    "curl -s -u app:§ https://example.org",
    "curl https://example.org \\\n  --user 'app:§'",
    "mysql -h db -u root -p§ app",
    "mysqldump -uroot -p'§' app",
    "sshpass -p § ssh -p 2222 host",
    "docker login -u app -p § example.org",
    "docker run -e POSTGRES_PASSWORD=§ -p 5432:5432 postgres",
    "redis-cli -h cache -a § ping",
    "sqlcmd -U sa -P §",
    "openssl pkcs12 -export -passout pass:§",
    "keytool -list -storepass §",
    "deploy --username app --password §",
    "java -Ddb.password=§ -jar app.jar",
    "PGPASSWORD=§ psql",
    "helm install --set db.password=§ app",
    # Chat
    "the password for staging is `§`, thanks",
]


def as_diff(text, marker):
    return "".join(marker + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize("marker", ["", "+", "-", " "])
@pytest.mark.parametrize("secret", ["swordfish", "Tr0ub4dor!3", NOISE])
@pytest.mark.parametrize("text", SETTINGS)
def test_passwords_go_from_settings_and_their_diffs(text, secret, marker):
    text = as_diff(text, marker)
    masked = text.replace("§", MASK)
    assert redact(text.replace("§", secret)) == masked
    assert redact(masked) == masked


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("db.password=§\n", "p@ss(w0rd);x&y"),
        ("password: §\n", "123456"),
        ('password = "§"', "$ecr3t"),
        ('password = "§"', "Swordfish!"),
        ('password = "§"', r"a\"b-9x"),
        ("PASSWORD '§'", "it''s4me"),
        ('password: "§"', "correct horse battery staple"),
        ('JWT_SECRET = "§"', "super-secret"),
        ('DB_PASSWORD = "§"', "billing_password"),
        ('confirmPassword: "§"', "Passw0rd!"),
        ('if password == "§":', "hunter2"),
        ("**Password:** §", "hunter2"),
        ('secret_key = "§"', f"/{NOISE}+"),
        ('MAILGUN_KEY = "§"', NOISE),
        ('API_KEY_BILLING = "§"', NOISE),
        ('key = b"§"', NOISE),
        ('"auth": "§"', NOISE),
        ("define('NONCE_SALT', '§');", "${k %s|Q7<w>^Lz~8]v/+Rm(2;Xp=@d!4Jh&*c-9T_b#Y.e"),
        ("-§\n", f"ghp_{NOISE}"),
        ("\x1b[32m§\x1b[0m", f"ghp_{NOISE}"),
        (r'{"log": "got\n§"}', f"ghp_{NOISE}"),
        ("config/app.yml:12:  password: §\n", "swordfish"),
        ("12:00:01 INFO connecting user=app password=§ tries=3", "swordfish"),
        ("   - name: DB_PASSWORD\n-    value: §\n+    value: §\n", "swordfish"),
        (" <key>Password</key>\n-<string>§</string>\n+<string>§</string>\n", "swordfish"),
        (" kind: Secret\n data:\n-  url: §\n+  url: §\n type: Opaque\n", "c3dvcmQ="),
    ],
)
def test_particular_secrets_go(text, secret):
    assert redact(text.replace("§", secret)) == text.replace("§", MASK)


@pytest.mark.parametrize("marker", ["", "+", "-", " "])
@pytest.mark.parametrize(
    "text",
    [
        # Casts, rules and schemas
        "'password' => 'hashed',",
        "'password' => 'required|confirmed',",
        "'password' => 'required|string|min:8|max:255',",
        "'password' => ['required', 'min:8'],",
        "'password' => 'current_password',",
        'password: "varchar(255)"',
        'PASSWORD = "^(?=.*[a-z]).{8,}$"',
        "password:\n  type: string\n  format: password\n",
        '"parse-passwd": "^1.0.0"',
        # Routes, actions and enums
        'export const RESET_PASSWORD = "auth/reset-password";',
        'password: "api/v1/users/:id/password"',
        'changePassword: "/account/password"',
        'ForgotPassword = "ForgotPassword",',
        'SET_PASSWORD = "user/setPassword"',
        'UPDATE_PASSWORD = "[Account] Update Password"',
        "RESET_PASSWORD = 'reset'",
        "enum Kind {\n  PASSWORD = 1001,\n}",
        'RESET_PASSWORD = "/reset-password?step=2"',
        # Translations
        '"password": "Passwort"',
        '"password": "Contraseña"',
        '"password": "パスワード"',
        '"password": "mot de passe"',
        '"password": "Password:"',
        'password: "is too short"',
        "forgot_password=Забыли пароль?",
        r"login.password=\u041F\u0430\u0440\u043E\u043B\u044C",
        r'password: "Contrase\xF1a"',
        "label_api_access_key: API-toegangssleutel\n",
        "login.password=Wachtwoord\n",
        '<string name="password">Password</string>',
        '<string name="show_password">Anzeigen</string>',
        'INVALID_PASSWORD = "errors.password.invalid"',
        # Headers, fields and selectors
        'API_KEY = "X-Api-Key"',
        'CLIENT_SECRET = "client_secret"',
        'KEY_PASSWORD = "pref_password"',
        'password: "#login-password"',
        'password: "input[type=password]"',
        'password: "user[password]"',
        "password: '//input[@id=\"password\"]'",
        'AUTH_TOKEN = "Authorization"',
        "existingSecret: db-credentials\n",
        'fields = ["password", "email"]',
        'rename("password", "secret_word")',
        'getSecret("billing")',
        '<input type="password" name="password" placeholder="Password">',
        '<label for="password">Kennung</label>',
        '<a id="password">Anmelden</a>',
        'credentials: "same-origin"',
        f'CACHE_KEY = "{NOISE}"',
        f'PUBLIC_KEY = "{NOISE}"',
        'PASSWORD_FILE = "hunter2"',
        # Placeholders and references
        "<password>${env.DB_PASSWORD}</password>",
        'define("DB_PASSWORD", "password_here");',
        'api_key = "your-api-key"',
        'password = "<password>"',
        'password = "#{vault.read}"',
        'data-secret="%1$s"',
        "password: ${{ secrets.DB_PASSWORD }}",
        "password: !vault |\n",
        "password: $mail-password\n",
        'EnvPassword = "APP_E2E_PASSWORD"',
        "password: *default\n",
        "DB_PASSWORD=${DB_PASSWORD:?unset}",
        "password = var.db_password\n",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password\n",
        "- name: DB_PASSWORD\n- value: other\n  name: MODE\n",
        "kind: Secret\ndata:\n  url: {{ .Values.url | b64enc }}\n",
        "kind: ConfigMap\ndata:\n  mode: fast\n",
        'curl -u "$USER:$TOKEN" https://example.org',
        'mysql -u root -p"$DB_PASSWORD"',
        "mysql -u root -p app",
        "docker run --name mysql -p3306:3306 mysql",
        "mkdir -p build && docker run -u 1000:1000 app",
        # Code and prose
        "class Login:\n    password: SecretStr\n",
        "connect(\n    user=user,\n    password=given\n)",
        "const user = {\n  name,\n  password: digest\n};",
        "password = stored_value\n",
        "Account{\n\tUsername: name,\n\tPassword: b64Pwd,\n}",
        "function check(privateKey: Uint8Array, expected: string) {",
        'const gpgSignKey = "gpgSign"',
        "def load(private_key: Ed25519PrivateKey | None): ...",
        '"password=" + password + "&user=" + user',
        '"Password:"+row.get("Password")',
        'if kind == "password" or "data" not in form:',
        'print(f"password={password!r}")',
        "add_argument('--private-key', '--key-file')",
        "The password is required!",
        "Pass `strict=True` to be told.",
        "a user is identified by 'name' or by 'id'",
    ],
)
def test_ordinary_code_and_its_diff_stay(text, marker):
    assert redact(as_diff(text, marker)) == as_diff(text, marker)


@pytest.mark.parametrize("margin", ["+", "-", " ", "    ", "+    "])
@pytest.mark.parametrize("lines", [[BEGIN, "§", "§", END, "x"], [BEGIN, "§", "§", "x"], ["x", "§", "§", END]])
def test_a_private_key_or_a_part_of_one_keeps_its_margin(lines, margin):
    text = as_diff("\n".join(lines), margin)
    assert redact(text.replace("§", NOISE * 2)) == text.replace("§", MASK)


def test_a_private_key_goes_from_a_log():
    assert NOISE not in redact(as_diff(f"{BEGIN}\n{NOISE * 2}\n{NOISE}\n{END}", "12:00:01 web | "))


@pytest.mark.parametrize(
    ("text", "alphabet", "length"),
    [
        ('password = "§"', string.ascii_letters + string.digits + "!@#$%^&*", 16),
        ("db.password=§\n", string.ascii_letters + string.digits + "!@#$%^&*", 16),
        ('token = "§"', string.hexdigits.lower(), 32),
        ("secret: §\n", string.ascii_letters + string.digits + "+/", 40),
        (
            "define('AUTH_SALT', '§');",
            string.ascii_letters + string.digits + "!@#$%^&*()-_ []{}<>~`+=,.;:/?|",
            64,
        ),
    ],
)
def test_hardly_any_generated_secret_passes_for_code(text, alphabet, length):
    choices = random.Random(0).choices
    secrets = ["".join(choices(alphabet, k=length)) for _ in range(1000)]
    missed = [secret for secret in secrets if redact(text.replace("§", secret)) != text.replace("§", MASK)]
    assert len(missed) <= 5, missed


def test_data_is_redacted_by_name_and_value():
    assert redact_data({"name": "DB_PASSWORD", "value": "swordfish"}) == {
        "name": "DB_PASSWORD",
        "value": MASK,
    }


FRAGMENTS = [
    *(
        BEGIN,
        END,
        NOISE,
        JWT,
        MASK,
        f"ghp_{NOISE}",
        "AIza" + NOISE,
        "hunter2",
        "password",
        "API_KEY",
        "token",
    ),
    *(
        "name: ",
        "value: ",
        "kind: Secret\ndata:\n  a: ",
        "stringData:",
        "<password>",
        "</password>",
        "Bearer ",
    ),
    *("mysql -p", "curl -u a:", "://a:", "@b", "@tcp(", "IDENTIFIED BY ", " is ", "${", "\r\n", "\n  "),
    *"\n\"'=:;,(){}|+- \\",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=4).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert redact(once) == once
    assert once.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "unit",
    [
        "password=",
        'pwd="',
        "<password>",
        "password: |\n ",
        "a://a:",
        "mysql -p",
        "eyJ-",
        "sk-",
        BEGIN,
        "stringData:\n",
    ],
)
def test_time_is_linear_on_hostile_text(unit):
    def seconds(size):
        start = time.process_time()
        redact(unit * (size // len(unit)))
        return time.process_time() - start

    assert seconds(80_000) < 20 * seconds(10_000) + 0.1  # quadratic would be 64 times
