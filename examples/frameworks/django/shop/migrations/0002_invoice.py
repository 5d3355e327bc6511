from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("shop", "0001_seqdb")]
    operations = [
        migrations.CreateModel(
            name="Invoice",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, editable=False, serialize=False)),
                ("code", models.CharField(max_length=60, unique=True, editable=False)),
                ("tenant", models.CharField(max_length=40)),
                ("cents", models.PositiveIntegerField()),
            ],
        )
    ]
