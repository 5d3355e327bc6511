"""Invoice numbers with no gaps, counted for each tenant."""

import os
from urllib.parse import unquote, urlsplit

import pymysql
from pymysql.cursors import Cursor


def add_invoice(cursor: Cursor, tenant: str, cents: int) -> str:
    """Draws and stores a number in one transaction, which the caller ends."""
    cursor.execute("SELECT seq_nextcode_for('invoice', %s)", (tenant,))
    [(number,)] = cursor.fetchall()
    cursor.execute("INSERT INTO invoices (number, cents) VALUES (%s, %s)", (number, cents))
    return str(number)


def main() -> None:
    url = urlsplit(os.environ["DATABASE_URL"])
    connection = pymysql.connect(
        host=url.hostname,
        port=url.port or 3306,
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        database=url.path[1:],
    )
    with connection, connection.cursor() as cursor:
        cursor.execute("CREATE TABLE invoices (number VARCHAR(40) PRIMARY KEY, cents INT CHECK (cents > 0))")
        cursor.execute("""CALL seq_create('invoice', '{"gapless": true, "format": "{key}-{n:4}"}')""")
        connection.commit()

        for tenant, cents in [("acme", 500), ("globex", 900), ("acme", -1), ("acme", 250)]:
            try:
                number = add_invoice(cursor, tenant, cents)
                connection.commit()
                print(number, cents)
            except pymysql.DatabaseError:
                # The number goes back, and the tenant's next invoice gets it.
                connection.rollback()
                print("refused", cents)


if __name__ == "__main__":
    main()
