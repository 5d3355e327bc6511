require "rails"
require "active_record/railtie"
require_relative "../lib/seqdb"

module Shop
  class Application < Rails::Application
    config.load_defaults 6.1
    config.root = File.expand_path("..", __dir__)
    config.eager_load = false

    # schema.rb holds no routines or rows, so a copy of seqdb's tables in it would be a broken install.
    ActiveRecord::SchemaDumper.ignore_tables += [/\Aseq_/]
  end
end
