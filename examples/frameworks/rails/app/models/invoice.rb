class Invoice < ActiveRecord::Base
  DRAW = <<~SQL.freeze
    SELECT seq_nextval('invoice_id'), seq_nextcode_for('invoice', tenant)
    FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, tenant TEXT CHARSET utf8mb4 PATH '$')) AS tenants ORDER BY n
  SQL

  # Rails runs this in the transaction that inserts the row.
  before_create { self.id, self.code = self.class.draw([tenant]).first }

  # Gives an id and a code for each tenant, in one statement.
  #: (Array[String]) -> Array[[Integer, String]]
  def self.draw(tenants)
    # The query cache would answer a second draw with the values of the first.
    uncached { connection.select_rows(sanitize_sql([DRAW, tenants.to_json])) }
  end

  #: (Array[Hash[Symbol, untyped]]) -> Array[Hash[Symbol, untyped]]
  def self.create_all!(rows)
    transaction do
      numbered = rows.zip(draw(rows.pluck(:tenant))).map { |row, (id, code)| row.merge(id: id, code: code) }
      insert_all!(numbered)
      numbered
    end
  end
end
