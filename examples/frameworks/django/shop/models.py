from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from django.db import connection, models, transaction

DRAW = """
    SELECT seq_nextval('invoice_id'), seq_nextcode_for('invoice', tenant)
    FROM JSON_TABLE(%s, '$[*]' COLUMNS (n FOR ORDINALITY, tenant TEXT CHARSET utf8mb4 PATH '$')) AS tenants ORDER BY n
"""


def number(invoices: Sequence[Invoice]) -> None:
    """Gives each an id and a code, in one statement. Call it in the transaction that inserts them."""
    with connection.cursor() as cursor:
        cursor.execute(DRAW, [json.dumps([invoice.tenant for invoice in invoices])])
        for invoice, drawn in zip(invoices, cursor.fetchall(), strict=True):
            invoice.id, invoice.code = drawn


class Invoice(models.Model):
    id: models.BigIntegerField[int, int] = models.BigIntegerField(primary_key=True, editable=False)
    code: models.CharField[str, str] = models.CharField(max_length=60, unique=True, editable=False)
    tenant: models.CharField[str, str] = models.CharField(max_length=40)
    cents: models.PositiveIntegerField[int, int] = models.PositiveIntegerField()

    @transaction.atomic
    def save(self, **options: Any) -> None:  # noqa: ANN401
        if self._state.adding:
            number([self])
            options["force_insert"] = True
        super().save(**options)

    @staticmethod
    @transaction.atomic
    def create_all(invoices: Sequence[Invoice]) -> None:
        number(invoices)
        Invoice.objects.bulk_create(invoices)
