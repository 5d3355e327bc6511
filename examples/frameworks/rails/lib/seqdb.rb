require "json"

module Seqdb
  #: () -> void
  def self.install
    statements = JSON.parse(Rails.root.join("seqdb.json").read(encoding: "UTF-8"))
    statements.each { |statement| ActiveRecord::Base.connection.execute(statement) }
  end
end
