(
  lane INT NOT NULL,
  ticket BIGINT NOT NULL AUTO_INCREMENT,
  unindexed BOOLEAN,              -- always NULL: naming it keeps a sweep from scanning an index
  PRIMARY KEY (lane, ticket),
  UNIQUE KEY by_ticket (ticket)   -- unique, so that a cluster refuses one ticket from two nodes
) ENGINE = InnoDB STATS_AUTO_RECALC = 0
