-- Types 1 and 3 number players and guilds consecutively. The others are reserved up to 10,000 at a time.
SELECT CONCAT('db_unique_id_', dbUniqueCacheId) AS name, CAST(dbUniqueId AS DECIMAL(20)) + 1 AS start,
  IF(dbUniqueCacheId IN (1, 3), TRUE, NULL) AS gapless, IF(dbUniqueCacheId IN (1, 3), NULL, 10000) AS cache,
  'dbUniqueId + 1' AS why
FROM {{ table }}
