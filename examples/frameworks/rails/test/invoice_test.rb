require_relative "test_helper"

class InvoiceTest < ActiveSupport::TestCase
  test "create puts the values on the object" do
    invoice = Invoice.create!(tenant: "acme", cents: 500)
    assert_equal [1000, "acme-0001"], [invoice.id, invoice.code]
    assert_equal [[1000, "acme-0001"]], Invoice.pluck(:id, :code)
  end

  test "the query cache repeats a plain draw, but not the recipe's" do
    Invoice.cache do
      assert_equal [1000, 1000], Array.new(2) { Invoice.connection.select_value("SELECT seq_nextval('invoice_id')") }
      assert_equal [[1001, "acme-0001"], [1002, "acme-0002"]], Array.new(2) { Invoice.draw(["acme"]).first }
    end
  end

  test "a bulk create takes two statements" do
    statements = []
    note = ->(*, query) { statements << query[:sql] unless %w[SCHEMA TRANSACTION].include?(query[:name]) }
    rows = (%w[acme café] * 50).map { |tenant| { tenant: tenant, cents: 500 } }
    rows = ActiveSupport::Notifications.subscribed(note, "sql.active_record") { Invoice.create_all!(rows) }
    assert_equal 2, statements.size
    assert_equal [1099, "café-0050"], rows.last.values_at(:id, :code)
    assert_equal 100, Invoice.count
  end

  test "a failed save leaves no gap and keeps no code" do
    failed = Invoice.new(tenant: "acme")
    assert_raises(ActiveRecord::NotNullViolation) { failed.save! }
    assert_equal "acme-0001", Invoice.create!(tenant: "acme", cents: 500).code
    failed.update!(cents: 1)
    assert_equal "acme-0002", failed.code
  end

  test "the schema dump leaves seqdb out" do
    schema = ActiveRecord::SchemaDumper.dump(Invoice.connection, StringIO.new).string
    assert_equal ["invoices"], schema.scan(/create_table "(\w+)"/).flatten
  end
end
