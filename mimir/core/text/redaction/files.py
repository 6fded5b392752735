"""Files that hold credentials and little else, known by their names."""

import re

_SECRET_FILE = re.compile(
    r"""(^|/)(
        \.env(rc|[._-](?!.*(example|sample|template|dist)$)[^/]*)? | [^/]*\.env
      | id_(rsa|dsa|ecdsa|ed25519)(_[\w-]+)? | [^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfstate(\.backup)?)
      | [._]netrc | \.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg)
      | \.?(credentials|secrets?|client_secret[^/]*|service[_-]account[^/]*)\.(json|ya?ml|toml|ini|xml)
      | \.(ssh|aws|gnupg|kube)/.* | \.docker/config\.json
    )$""",
    re.VERBOSE | re.IGNORECASE,
)


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))
