import os
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pymysql

pymysql.install_as_MySQLdb()
url = urlsplit(os.environ["DATABASE_URL"])

BASE_DIR = Path(__file__).parent
INSTALLED_APPS = ["shop"]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.mysql",
        "HOST": url.hostname,
        "PORT": url.port,
        "USER": unquote(url.username or ""),
        "PASSWORD": unquote(url.password or ""),
        "NAME": url.path[1:],
    }
}
