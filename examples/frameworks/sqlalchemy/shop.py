import json
import os

from sqlalchemy import BigInteger, CheckConstraint, String, create_engine, event, make_url, text
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

engine = create_engine(make_url(os.environ["DATABASE_URL"]).set(drivername="mysql+pymysql"))

DRAW = text("""
    SELECT seq_nextval('invoice_id'), seq_nextcode_for('invoice', tenant)
    FROM JSON_TABLE(:tenants, '$[*]' COLUMNS (n FOR ORDINALITY, tenant TEXT CHARSET utf8mb4 PATH '$')) AS t ORDER BY n
""")


class Base(DeclarativeBase):
    pass


class Invoice(Base):
    __tablename__ = "invoices"
    __table_args__ = (CheckConstraint("cents > 0", name="positive"),)

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    code: Mapped[str] = mapped_column(String(60), unique=True)
    tenant: Mapped[str] = mapped_column(String(40))
    cents: Mapped[int]


@event.listens_for(Session, "before_flush")
def number_new_invoices(session: Session, *_: object) -> None:
    """Gives each an id and a code, in one statement, and in the transaction that inserts them."""
    invoices = [new for new in session.new if isinstance(new, Invoice)]
    if invoices:
        rows = session.execute(DRAW, {"tenants": json.dumps([invoice.tenant for invoice in invoices])})
        for invoice, drawn in zip(invoices, rows, strict=True):
            invoice.id, invoice.code = drawn
