import json

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def install(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    with editor.connection.cursor() as cursor:
        for statement in json.loads((settings.BASE_DIR / "seqdb.json").read_bytes()):
            cursor.execute(statement)


class Migration(migrations.Migration):
    atomic = False
    operations = [migrations.RunPython(install, migrations.RunPython.noop)]
