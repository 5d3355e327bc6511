from alembic import context
from shop import Base, engine


def include_name(name: str | None, kind: str, _parents: object) -> bool:
    """Without this, autogenerate plans to drop seqdb's tables."""
    return not (kind == "table" and name is not None and name.startswith("seq_"))


with engine.connect() as connection:
    context.configure(connection, target_metadata=Base.metadata, include_name=include_name)
    with context.begin_transaction():
        context.run_migrations()
