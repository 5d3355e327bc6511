from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.models import Model
from django.test import TestCase, TransactionTestCase
from django.test.utils import CaptureQueriesContext

from shop.models import Invoice


def reset_sequences() -> None:
    with connection.cursor() as cursor:
        cursor.execute("CALL seq_reset_for_tests()")


class InvoiceTest(TestCase):
    def setUp(self) -> None:
        reset_sequences()

    def test_create_puts_the_values_on_the_object_and_save_keeps_them(self) -> None:
        invoice = Invoice.objects.create(tenant="acme", cents=500)
        self.assertEqual((invoice.id, invoice.code), (1000, "acme-0001"))
        invoice.save()
        self.assertEqual(list(Invoice.objects.values_list("id", "code")), [(1000, "acme-0001")])

    def test_a_bulk_create_takes_two_statements(self) -> None:
        invoices = [Invoice(tenant=tenant, cents=500) for tenant in ["acme", "café"] * 50]
        with CaptureQueriesContext(connection) as queries:
            Invoice.create_all(invoices)
        self.assertEqual(len([query for query in queries if "SAVEPOINT" not in query["sql"]]), 2)
        self.assertEqual((invoices[-1].id, invoices[-1].code), (1099, "café-0050"))
        self.assertEqual(Invoice.objects.count(), 100)


class CommittingTest(TransactionTestCase):
    def setUp(self) -> None:
        reset_sequences()

    def test_a_failed_save_leaves_no_gap_and_keeps_no_code(self) -> None:
        failed = Invoice(tenant="acme", cents=-1)
        self.assertRaises(DatabaseError, failed.save)
        self.assertEqual(Invoice.objects.create(tenant="acme", cents=500).code, "acme-0001")
        failed.cents = 1
        failed.save()
        self.assertEqual(failed.code, "acme-0002")

    def test_makemigrations_and_flush_leave_seqdb_alone(self) -> None:
        call_command("makemigrations", check=True, dry_run=True)
        call_command("flush", interactive=False)
        self.assertEqual(Invoice.objects.create(tenant="acme", cents=500).code, "acme-0001")

    def test_without_the_recipe_save_erases_a_code_that_a_trigger_set(self) -> None:
        cursor = self.enterContext(connection.cursor())
        cursor.execute(
            "CREATE TRIGGER code BEFORE INSERT ON shop_invoice FOR EACH ROW "
            "SET NEW.code = seq_nextcode_for('invoice', NEW.tenant)"
        )
        self.addCleanup(cursor.execute, "DROP TRIGGER code")
        invoice = Invoice(id=1, tenant="acme", cents=500)
        for stored in ["acme-0001", ""]:
            Model.save(invoice)
            self.assertEqual(Invoice.objects.get().code, stored)
