-- Step is the size of a block, and callers hold a Java int.
SELECT `Name` AS name, CAST(`Start` AS DECIMAL(20)) + 1 AS start, `Step` AS cache, 2147483647 AS max, 'Start + 1' AS why
FROM {{ table }}
