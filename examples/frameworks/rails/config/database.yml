test:
  url: <%= ENV.fetch("DATABASE_URL").sub("mysql:", "mysql2:") %>
  encoding: utf8mb4
