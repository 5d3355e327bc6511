import unittest

from alembic import command
from alembic.config import Config
from shop import Invoice, engine
from sqlalchemy import delete, event, func, select, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session


def setUpModule() -> None:
    command.upgrade(Config("alembic.ini"), "head")


class InvoiceTest(unittest.TestCase):
    def setUp(self) -> None:
        self.session = self.enterContext(Session(engine))
        self.session.execute(text("CALL seq_reset_for_tests()"))
        self.session.execute(delete(Invoice))
        self.session.commit()

    def add(self, invoice: Invoice) -> Invoice:
        self.session.add(invoice)
        self.session.commit()
        return invoice

    def test_a_flush_puts_the_values_on_the_object(self) -> None:
        invoice = Invoice(tenant="acme", cents=500)
        self.session.add(invoice)
        self.session.flush()
        self.assertEqual((invoice.id, invoice.code), (1000, "acme-0001"))

    def test_a_bulk_create_takes_two_statements(self) -> None:
        invoices = [Invoice(tenant=tenant, cents=500) for tenant in ["acme", "café"] * 50]
        statements: list[object] = []
        event.listen(self.session.connection(), "before_cursor_execute", lambda *call: statements.append(call))
        self.session.add_all(invoices)
        self.session.commit()
        self.assertEqual(len(statements), 2)
        self.assertEqual((invoices[-1].id, invoices[-1].code), (1099, "café-0050"))
        self.assertEqual(self.session.scalar(select(func.count(Invoice.id))), 100)

    def test_a_failed_commit_leaves_no_gap_and_keeps_no_code(self) -> None:
        failed = Invoice(tenant="acme", cents=-1)
        self.assertRaises(DBAPIError, self.add, failed)
        self.session.rollback()
        self.assertEqual(self.add(Invoice(tenant="acme", cents=500)).code, "acme-0001")
        failed.cents = 1
        self.assertEqual(self.add(failed).code, "acme-0002")

    def test_autogenerate_finds_nothing_to_change(self) -> None:
        command.check(Config("alembic.ini"))
