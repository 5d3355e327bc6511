import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "invoices",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("code", sa.String(60), nullable=False, unique=True),
        sa.Column("tenant", sa.String(40), nullable=False),
        sa.Column("cents", sa.Integer, nullable=False),
        sa.CheckConstraint("cents > 0", name="positive"),
    )
