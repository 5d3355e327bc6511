require_relative "../config/environment"
require "active_support/testing/autorun"

# Rails makes the test database from schema.rb, which has no seqdb.
ActiveRecord::Migration.maintain_test_schema!
Seqdb.install

class ActiveSupport::TestCase
  include ActiveRecord::TestFixtures

  setup { ActiveRecord::Base.connection.execute("CALL seq_reset_for_tests()") }
end
