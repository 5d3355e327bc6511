class CreateInvoices < ActiveRecord::Migration[6.1]
  #: () -> void
  def change
    create_table :invoices, id: :bigint, default: nil do |table|
      table.string :code, limit: 60, null: false, index: { unique: true }
      table.string :tenant, limit: 40, null: false
      table.integer :cents, null: false
    end
  end
end
