import json
from pathlib import Path

from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    for statement in json.loads((Path(__file__).parents[2] / "seqdb.json").read_bytes()):
        # The statements hold % and :name, which are not placeholders.
        op.get_bind().exec_driver_sql(statement, execution_options={"no_parameters": True})
